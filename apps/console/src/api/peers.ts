import { A2AError, abbreviate } from '@a2a/core'
import type { PeerSummary } from '@a2a/peer'
import * as z from 'zod/mini'
import { type ApiContext, operation, pageSize, text } from './operation.ts'
import { lessonRowOf, titleOf } from './readable.ts'
import { awaitsPeer, titlesOf } from './requests.ts'

const trust = z.enum(['review', 'field', 'absorb'])

const maxEndedShown = 5

/** Leaves out an alarm's evidence, which can be large and is available from `a2a peers --json`. */
const shown = ({ profile, log, ...summary }: PeerSummary) => ({
  ...summary,
  log: log && { ...log, alarm: log.alarm && { at: log.alarm.at, meaning: log.alarm.meaning } },
})

/** An operator has just seen the console's address, and it would fail only when the colleague joins. */
function isConsoleAddress(url: string | undefined, consolePort: number): boolean {
  const { hostname = '', port, protocol } = URL.parse(url ?? '') ?? {}
  const isThisMachine = /^(127(\.\d+){3}|\[::1\]|(.+\.)?localhost\.?)$/.test(hostname)
  return isThisMachine && Number(port || (protocol === 'https:' ? 443 : 80)) === consolePort
}

export function peerOperations({ peer, port }: ApiContext) {
  /** Lists the peers, then the other senders whose lessons are here, and then the other removed peers. */
  async function senders() {
    const [peers, records, removed] = await Promise.all([
      peer.peers(),
      peer.trackRecords(),
      peer.removedPeers(),
    ])
    const names = new Set([
      ...peers.map(({ name }) => name),
      ...records.map(({ sender }) => sender),
      ...removed,
    ])
    return Array.from(names, (name) => {
      const known = peers.find((each) => each.name === name)
      const { lessons = {}, trials = { run: 0, passed: 0 } } =
        records.find(({ sender }) => sender === name) ?? {}
      return { name, peer: known && shown(known), isRemoved: removed.includes(name), lessons, trials }
    })
  }

  async function outboxOf(name: string) {
    const items = await peer.outbox(name, { limit: pageSize })
    return Promise.all(items.map(async (item) => ({ ...item, title: await titleOf(peer, item.subject) })))
  }

  return {
    senders: operation({}, senders),

    sender: operation({ name: text }, async ({ name }) => {
      const sender = (await senders()).find((each) => each.name === name)
      if (!sender) throw new A2AError('peer_not_found', `no peer or sender is called ${abbreviate(name)}`)
      const negotiations = sender.peer ? await peer.negotiation.list({ peer: name }) : []
      return {
        ...sender,
        sentProposals: negotiations.filter(awaitsPeer),
        endedAgreements: negotiations.filter(({ phase }) => phase === 'ended').slice(0, maxEndedShown),
        agreements: sender.peer ? await peer.negotiation.agreements({ peer: name }) : [],
        outbox: sender.peer ? await outboxOf(name) : [],
      }
    }),

    invite: operation({ url: z.optional(text), name: z.optional(text), trust }, (terms) => {
      if (isConsoleAddress(terms.url, port()))
        throw new A2AError(
          'invalid_url',
          'that is the address of this console, where no peer can join; give the one at which "a2a serve" listens',
        )
      return peer.invite(terms)
    }),
    invites: operation({}, () => peer.invites()),
    cancelInvite: operation({ id: text }, ({ id }) => peer.cancelInvite(id)),

    previewTrust: operation({ name: text, trust }, ({ name, trust }) => peer.previewTrust(name, trust)),

    setTrust: operation(
      { name: text, trust, releases: z.optional(z.boolean()) },
      async ({ name, trust, releases }) => {
        await peer.updatePeer(name, { trust })
        return releases ? peer.release(name) : { active: 0, probation: 0 }
      },
    ),

    confirmName: operation({ name: text }, async ({ name }) => {
      await peer.confirmName(name)
    }),

    previewRemoval: operation({ name: text }, async ({ name }) => {
      const { rolled_back, ...preview } = await peer.previewRemoval(name)
      return { ...preview, lessons: await titlesOf(peer, rolled_back) }
    }),

    removePeer: operation({ name: text }, async ({ name }) => {
      await peer.removePeer(name)
    }),

    previewRollback: operation({ name: text, isHarmful: z.boolean() }, async ({ name, isHarmful }) => {
      const { examples, ...preview } = await peer.previewRollback(name, { isHarmful })
      return {
        ...preview,
        lessons: examples.map(lessonRowOf).map(({ delta_id, title }) => ({ id: delta_id, title })),
      }
    }),

    rollbackSender: operation(
      { name: text, reason: z.optional(text), isHarmful: z.optional(z.boolean()) },
      async ({ name, ...options }) => (await peer.rollbackSender(name, options)).length,
    ),
  }
}
