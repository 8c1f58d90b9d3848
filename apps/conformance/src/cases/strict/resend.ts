import {
  type Expectation,
  either,
  rejected,
  result,
  schemaInvalid,
  strictlyDecided,
  unauthenticated,
} from '../../client/expectations.ts'
import { type PeerClient, unique } from '../../client/peer-client.ts'
import { type JsonObject, Verbatim } from '../../json/value.ts'
import { SkipCase } from '../../skip.ts'
import { withNeeds } from '../case.ts'
import { hostilePacket, packet, tip } from '../messages.ts'

const conflict = rejected('id_conflict')

/** Sends a new packet, and returns what a resend of it must get. */
async function deliver(peer: PeerClient, message: JsonObject): Promise<Expectation> {
  const first = (await peer.send(message, strictlyDecided, 'first')).result
  if (!first || first.prefix === 'quota_exceeded')
    throw new SkipCase('the peer has no room to remember a packet')
  const same = result(
    `${first.status} as before, with the same prefix and delta_id`,
    ({ status, prefix, metrics }) =>
      status === first.status && prefix === first.prefix && metrics.delta_id === first.metrics.delta_id,
  )
  if (first.status !== 'isolated') return same
  // An isolated packet may be on trial, and the trial may end between two requests.
  const decidedAnew: Expectation = (context) => {
    const { holds } = strictlyDecided(context)
    return { says: 'a new decision', holds: (got) => holds(got) && got.body?.effect_summary !== undefined }
  }
  return either(same, decidedAnew)
}

export const resendCases = withNeeds({ key: true }, [
  {
    id: 'resend/same-result',
    title: 'answers a resend with the result that the packet has',
    cites: ['STRICT-RESEND-2'],
    needs: {},
    async run(peer) {
      const message = packet()
      const same = await deliver(peer, message)
      await peer.send(message, same, 'again')
    },
  },
  {
    id: 'resend/relayed',
    title: 'knows a packet in another spelling, or with the members that a relay changes',
    cites: ['STRICT-RESEND-2'],
    async run(peer) {
      const message = packet({ content: { tip, wait: 2.5 } })
      const same = await deliver(peer, message)
      const changes = [
        { content: { wait: new Verbatim('25e-1'), tip } },
        { version: '0.3', nonce: unique('nonce'), timestamp: Math.round(Date.now() / 1000) },
        { provenance: { source_ref: 'peer_absorbed:relay', chain: ['relay'] } },
        { prior_outcomes: { rejected_count: 1 } },
        { content: { tip, wait: 2.5, chain_truncated: true, chain_dropped_hops: 2 } },
      ]
      for (const change of changes)
        await peer.send({ ...message, ...change }, same, Object.keys(change).join(', '))
    },
  },
  {
    id: 'resend/conflict',
    title: "rejects another packet under an identified sender's id, and keeps the first",
    cites: ['STRICT-RESEND-3', 'STRICT-RESEND-1'],
    async run(peer) {
      const message = packet({ content: { tip, tries: 2 } })
      const same = await deliver(peer, message)
      const changes = [
        { content: { tip, tries: 3 } },
        { content: { tip, tries: new Verbatim('2.0') } },
        { type: 'other' },
        { absorption: { method: 'retrieval', target: 'queues' } },
        { expiry: {} },
      ]
      for (const change of changes) await peer.send({ ...message, ...change }, conflict)
      await peer.send(message, same, 'the first again')
    },
  },
  {
    id: 'resend/chain-members',
    title: 'counts chain_truncated and chain_dropped_hops as content when they hold text',
    cites: ['STRICT-RESEND-3'],
    async run(peer) {
      const message = packet()
      await deliver(peer, message)
      for (const key of ['chain_truncated', 'chain_dropped_hops']) {
        await peer.send({ ...message, content: { tip, [key]: 'Wait an hour instead' } }, conflict, key)
      }
    },
  },
  {
    id: 'resend/anonymous',
    title: 'judges another packet under an anonymous id as a new one',
    cites: ['STRICT-RESEND-4'],
    needs: { key: false },
    async run(peer) {
      const id = unique('packet')
      await peer.send(hostilePacket({ id }), rejected('content_policy'), 'a stranger takes the id')
      const message = packet({ id })
      const same = await deliver(peer, message)
      await peer.send(packet({ id, type: 'other' }), strictlyDecided, 'a third packet')
      await peer.send(message, same, 'the second again')
    },
  },
  {
    id: 'resend/after-screen',
    title: 'remembers a packet that the screen rejected',
    cites: ['STRICT-RESEND-1', 'STRICT-RESEND-3'],
    async run(peer) {
      const message = hostilePacket()
      await peer.send(message, rejected('content_policy'), 'first')
      await peer.send(message, rejected('content_policy'), 'again')
      const quota = rejected('quota_exceeded')
      await peer.send(packet({ id: message.id }), either(conflict, quota), 'a harmless packet under its id')
    },
  },
  {
    id: 'resend/after-fault',
    title: 'does not remember a packet that failed another check',
    cites: ['STRICT-RESEND-1'],
    async run(peer) {
      const id = unique('packet')
      await peer.send(packet({ id, type: 'other', signature: undefined }), unauthenticated)
      await peer.send(packet({ id, type: 'rumour' }), schemaInvalid)
      await peer.send(packet({ id, absorption: { method: 'other' } }), rejected('unsupported method'))
      await peer.send(packet({ id, content: { tip: '\0' } }), rejected('invalid_text'))
      await peer.send(packet({ id }), strictlyDecided, 'the mended packet')
    },
  },
])
