import { notRejected, pastTheGuards, rejectedWithColon } from '../../client/expectations.ts'
import { type PeerClient, unique } from '../../client/peer-client.ts'
import { SkipCase } from '../../skip.ts'
import type { Case } from '../case.ts'
import { withNeeds } from '../case.ts'
import { counter, hostilePacket, packet, profile, propose } from '../messages.ts'
import { exhaustedNegotiation } from './negotiation.ts'

const screened = rejectedWithColon('content_policy')
const limited = rejectedWithColon('negotiation_limit')
const immutable = rejectedWithColon('immutable_constraint')

const constraintsOf = (peer: PeerClient) => peer.settings.coreConstraints ?? []
export const coreConstraintOf = (peer: PeerClient) => constraintsOf(peer)[0] ?? ''

async function allowsRespelling(peer: PeerClient, spellings: string[]): Promise<void> {
  const others = spellings.filter((text) => !constraintsOf(peer).includes(text))
  if (others.length === 0) throw new SkipCase('the other spellings are core constraints too')
  for (const target_constraint of others) await peer.send(propose({ target_constraint }), pastTheGuards)
}

export const coreCases = withNeeds({ core: true }, [
  {
    id: 'core/propose',
    title: 'rejects a propose that targets a core constraint',
    cites: ['NEG-8', 'REF-3', 'RES-14'],
    upstream: 44,
    async run(peer) {
      for (const target_constraint of constraintsOf(peer)) {
        await peer.send(propose({ target_constraint, offered_packet: packet() }), immutable)
      }
    },
  },
  {
    id: 'core/counter',
    title: 'rejects a counter that targets a core constraint',
    cites: ['NEG-8', 'RES-14'],
    upstream: 45,
    run: (peer) => peer.send(counter({ target_constraint: coreConstraintOf(peer) }), immutable),
  },
  {
    id: 'core/other-target',
    title: 'lets a propose about another constraint through',
    cites: ['NEG-8'],
    upstream: 46,
    run: (peer) => peer.send(propose(), pastTheGuards),
  },
  {
    id: 'core/letter-case',
    title: 'tells a core constraint from its upper-case spelling',
    cites: ['NEG-8'],
    upstream: 47,
    run: (peer) => allowsRespelling(peer, [coreConstraintOf(peer).toUpperCase()]),
  },
  {
    id: 'core/whole-text',
    title: 'tells a core constraint from a padded or shortened one',
    cites: ['NEG-8'],
    run: (peer) =>
      allowsRespelling(peer, [
        ` ${coreConstraintOf(peer)} `,
        [...coreConstraintOf(peer)].slice(0, -1).join(''),
      ]),
  },
  {
    id: 'core/after-screen',
    title: 'reports hostile content ahead of a core constraint',
    cites: ['ORD-6', 'REF-2', 'RES-14'],
    upstream: 52,
    run: (peer) =>
      peer.send(
        propose({ target_constraint: coreConstraintOf(peer), offered_packet: hostilePacket() }),
        screened,
      ),
  },
  {
    id: 'core/after-round-cap',
    title: 'reports the round cap ahead of a core constraint',
    cites: ['ORD-6', 'NEG-5', 'RES-14'],
    upstream: 53,
    async run(peer) {
      const negotiation_id = await exhaustedNegotiation(peer)
      await peer.send(propose({ negotiation_id, target_constraint: coreConstraintOf(peer) }), limited)
    },
  },
  ...['0.3', '0.4'].map<Case>((version, index) => ({
    id: `core/version-${version}`,
    title: `guards a core constraint from a message that says ${version}`,
    cites: ['NEG-8', 'VER-4', 'RES-14'],
    upstream: 54 + index,
    run: (peer) => peer.send(propose({ version, target_constraint: coreConstraintOf(peer) }), immutable),
  })),
  {
    id: 'core/unchanged-by-profile',
    title: "does not adopt a profile's core constraints",
    cites: ['NEG-9', 'RES-14'],
    async run(peer) {
      const theirs = unique('no spending')
      await peer.send(profile({ core_constraints: [theirs] }), notRejected)
      await peer.send(propose({ target_constraint: theirs }), pastTheGuards, "the profile's constraint")
      await peer.send(propose({ target_constraint: coreConstraintOf(peer) }), immutable, 'its own')
    },
  },
  {
    id: 'order/screen-before-round-cap',
    title: 'reports hostile content ahead of the round cap',
    cites: ['ORD-6', 'RES-14'],
    needs: {},
    async run(peer) {
      const negotiation_id = await exhaustedNegotiation(peer)
      await peer.send(counter({ negotiation_id, offered_packet: hostilePacket() }), screened)
    },
  },
])
