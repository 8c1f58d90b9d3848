import { pastTheGuards, rejectedWithColon } from '../../client/expectations.ts'
import { type PeerClient, unique } from '../../client/peer-client.ts'
import type { Case } from '../case.ts'
import { accept, counter, newNegotiation, packet, propose, reject } from '../messages.ts'

const unsupported = rejectedWithColon('negotiation_unsupported')
const limited = rejectedWithColon('negotiation_limit')

/** Opens a negotiation and uses up its three rounds. */
export async function exhaustedNegotiation(peer: PeerClient): Promise<string> {
  const negotiation_id = unique('negotiation')
  for (const round of [1, 2, 3]) await peer.send(counter({ negotiation_id }), pastTheGuards, `round ${round}`)
  return negotiation_id
}

export const negotiationCases: Case[] = [
  ...Object.entries({
    propose: () => propose({ offered_packet: packet(), conditional_packet: packet() }),
    counter: () => counter({ offered_packet: packet() }),
    accept: () => accept(),
  }).map<Case>(([move, build], index) => ({
    id: `negotiation/${move}`,
    title: `declines the move "${move}" with a result, and no ack`,
    cites: ['NEG-11', 'REF-3', 'MSG-2', 'RES-14'],
    upstream: 24 + index,
    run: (peer) => peer.send(build(), unsupported),
  })),
  {
    id: 'negotiation/other-moves',
    title: 'knows a reject, and moves without a status, for negotiation messages',
    cites: ['MSG-2'],
    run: (peer) =>
      peer.sendEach([reject(), reject({ status: undefined }), counter({ status: undefined })], pastTheGuards),
  },
  {
    id: 'negotiation/conditional-ref',
    title: "never rejects under the conditional packet's id",
    cites: ['REF-3', 'NEG-11', 'RES-14'],
    run: (peer) => peer.send(propose({ conditional_packet: packet() }), unsupported),
  },
  {
    id: 'rounds/cap',
    title: 'allows three rounds and rejects the fourth',
    cites: ['NEG-5', 'NEG-6', 'RES-14'],
    upstream: 49,
    async run(peer) {
      const negotiation_id = unique('negotiation')
      for (const move of [propose, counter, counter]) await peer.send(move({ negotiation_id }), pastTheGuards)
      await peer.send(counter({ negotiation_id }), limited, 'round 4')
    },
  },
  {
    id: 'rounds/no-id',
    title: 'does not count messages that have no negotiation_id',
    cites: ['NEG-4'],
    upstream: 50,
    async run(peer) {
      await peer.send(propose(), pastTheGuards)
      for (let round = 2; round <= 6; round++) await peer.send(counter(), pastTheGuards, `message ${round}`)
    },
  },
  {
    id: 'rounds/per-id',
    title: 'counts each negotiation apart',
    cites: ['NEG-5'],
    upstream: 51,
    async run(peer) {
      await exhaustedNegotiation(peer)
      await peer.send(newNegotiation(), pastTheGuards, 'another negotiation')
    },
  },
]
