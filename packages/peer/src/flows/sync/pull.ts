import { isDeepStrictEqual } from 'node:util'
import type { KnownPeer } from '@a2a/absorption-store'
import { sha256 } from '@a2a/audit'
import {
  A2AError,
  canonicalJson,
  isA2AError,
  isJsonObject,
  type JsonObject,
  maxBodyBytes,
  packetRefOf,
  type Refusal,
  unknownRef,
} from '@a2a/core'
import type { CallOptions } from '@a2a/transport-http'
import type { OutboundServices, Services, Uses } from '../../context/services.ts'
import { paths } from '../../context/wire.ts'
import { askWithAuthority, callOrRefusal } from '../../model/authority/ask.ts'
import { verifyCredentials } from '../../model/authority/enforce.ts'
import { feedStep, stepOfNotice } from '../../model/authority/steps.ts'
import { maxHeld, receiveGrant } from '../../model/authority/wallet.ts'
import { HeldItemTracker, isRetryable } from '../../model/peers/held-items.ts'
import { lacksAuthority } from '../../model/peers/presented-grant.ts'
import { ownCard, updatePeerCard } from '../../model/peers/profile.ts'
import { decideRequest, refuseRequest } from '../receive/decide-request.ts'
import { processMessage } from '../receive/pipeline.ts'
import { readMessage } from '../receive/read-message.ts'
import { receiveNotice } from './outbox-items.ts'
import { maxPageItems, seqOf } from './serve-feed.ts'

/** Bounds one round, so that a feed that never ends cannot hold it for ever. The next round goes on. */
const maxPagesPerRound = 1000

export type PullOptions = CallOptions & {
  url: string
  /** Tries the held items again even if they are not due. */
  retriesHeld: boolean
  onTaken(): void
}

/** Pulls a peer's feed. If we lack the authority, it fetches any grants that the peer has for us, and else gives the refusal. */
export async function pullIfPermitted(
  services: Services,
  peer: KnownPeer,
  pulling: PullOptions,
): Promise<string | undefined> {
  const attempt = () =>
    pull(services, peer, pulling).catch((error: unknown) => {
      if (isA2AError(error, 'refused') && lacksAuthority(error.message)) return error.message
      throw error
    })
  const refusal = await attempt()
  if (!refusal) return undefined

  const { url, retriesHeld, onTaken, ...options } = pulling
  const { grants } = await services.client.call(url, paths.grants, {}, options)
  const { events } = await services.transactRecorded(peer.name, async (write) => {
    for (const chain of Array.isArray(grants) ? grants.slice(0, maxHeld) : [])
      await receiveGrant(write, chain)
  })
  return events.length > 0 ? ((await attempt()) ?? undefined) : refusal
}

/**
 * Takes what a peer holds for us. Items behind one that has to be retried are still taken, so a full review queue
 * cannot hold up a retraction. `acknowledged` must not pass the held one, so they are named in `taken`.
 */
async function pull(services: Services, known: KnownPeer, pulling: PullOptions): Promise<void> {
  const { name } = known
  const tracker = new HeldItemTracker(known.hold, services.now(), pulling.retriesHeld)
  const card = ownCard(services.view())
  let [after, acknowledged] = [tracker.startsAfter, 0]
  let taken: number[] = []

  for (let pages = 0; pages < maxPagesPerRound; pages++) {
    const request = { after, acknowledged, ...(taken.length > 0 && { taken }), card }
    const page = await fetchPage(services, known, pulling, request)
    const items = itemsOf(page, after)
    const peer = await services.store.peers.get(name)
    if (peer?.is_removed !== false) return
    if (peer.card !== page.card)
      await services.transact(name, (write) => updatePeerCard(write, name, page.card))
    if (items.length === 0 && page.more !== true) break

    const outcomes = await Promise.all(
      items.map((item) =>
        tracker.wasTaken(item) ? undefined : take(services, peer, item, tracker.refusalsOf(seqOf(item.seq))),
      ),
    )
    taken = []
    for (const [index, item] of items.entries()) {
      const outcome = outcomes[index]
      after = seqOf(item.seq)
      if (outcome?.refusal && isRetryable(outcome.refusal)) {
        tracker.noteHeld(after, outcome.refusal, outcome.id)
        continue
      }
      if (outcome) pulling.onTaken()
      tracker.noteTaken(after, item)
      if (tracker.hold) taken.push(after)
      else acknowledged = after
    }
  }

  const { hold } = tracker
  if (!isDeepStrictEqual(hold, known.hold)) await services.store.write((tx) => tx.peers.note(name, { hold }))
}

async function fetchPage(
  services: OutboundServices,
  { name, fingerprint }: KnownPeer,
  { url, retriesHeld, onTaken, ...options }: PullOptions,
  request: JsonObject,
): Promise<JsonObject> {
  const { answer } = await askWithAuthority(
    services,
    { of: { name, url, fingerprint }, steps: feedStep, signal: options.signal },
    (shown) => callOrRefusal(services.client.call(url, paths.feed, request, { ...options, ...shown })),
  )
  if (answer.value === undefined) throw new A2AError('refused', answer.reason)
  return answer.value
}

function itemsOf({ items }: JsonObject, after: number): JsonObject[] {
  const isPage = Array.isArray(items) && items.length <= maxPageItems && items.every(isJsonObject)
  if (
    isPage &&
    items.every((item, index) => seqOf(item.seq) > (index === 0 ? after : seqOf(items[index - 1]?.seq)))
  )
    return items
  throw new A2AError(
    'protocol_violation',
    `peer reply violates the protocol: a feed page must list up to ${maxPageItems} items in rising order`,
  )
}

/** The page's signature is bound to our request, and so stands in for each item's nonce. */
async function take(
  services: Uses<
    | 'store'
    | 'transact'
    | 'transactRecorded'
    | 'settings'
    | 'authorizer'
    | 'refusals'
    | 'consultations'
    | 'log'
  >,
  peer: KnownPeer,
  item: JsonObject,
  heldFor: string[] | undefined,
): Promise<{ refusal?: Refusal; id?: string }> {
  const { message: text, context, notice, grant, proof } = item
  const body = Buffer.from(
    isJsonObject(notice) ? canonicalJson(notice) : typeof text === 'string' ? text : '',
  )
  const digest = sha256(body)
  const credentials = typeof grant === 'string' && typeof proof === 'string' ? { grant, proof } : undefined
  const sender = {
    name: peer.name,
    peer,
    isPulled: true,
    heldFor,
    presented: await verifyCredentials(services, credentials, digest),
  }

  if (isJsonObject(notice)) {
    const asked = { sender, digest, action: 'a2a.notice', steps: stepOfNotice(notice) }
    const { refusal } = await decideRequest(services, asked, async (write) => ({
      refusal: await receiveNotice(write, notice),
    }))
    // A revocation under a root that we do not trust is of no use to us, now or later.
    return notice.kind === 'revocation' && refusal?.code === 'unauthorized' ? {} : { refusal }
  }
  const { message, refusal } =
    body.length > maxBodyBytes
      ? { message: undefined, refusal: { code: 'payload_too_large' } as const }
      : readMessage(body)
  if (refusal) return refuseRequest(services, { sender, digest, action: 'a2a.request' }, refusal)
  const received = { message, sender, digest, context: isJsonObject(context) ? context : undefined }
  const id = packetRefOf(message)
  return {
    refusal: (await processMessage(services, received)).refusal,
    id: id === unknownRef ? undefined : id,
  }
}
