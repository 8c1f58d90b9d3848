import {
  badSignature,
  rejected,
  schemaInvalid,
  stale,
  unsupportedVersion,
  withRef,
} from '../../client/expectations.ts'
import { unique } from '../../client/peer-client.ts'
import { coreConstraintOf } from '../base/core.ts'
import type { Case } from '../case.ts'
import { accept, counter, hostilePacket, idOf, newNegotiation, packet, propose, reject } from '../messages.ts'

const unsupported = rejected('negotiation_unsupported')
const limited = rejected('negotiation_limit')

export const negotiationCases: Case[] = [
  {
    id: 'rounds/every-move',
    title: 'counts every move, and rejects all from the fourth on',
    cites: ['STRICT-NEG-2', 'STRICT-NEG-5', 'NEG-6'],
    async run(peer) {
      const negotiation_id = unique('negotiation')
      for (const move of [accept, reject, propose]) await peer.send(move({ negotiation_id }), unsupported)
      for (const move of [accept, reject, counter]) await peer.send(move({ negotiation_id }), limited)
      await peer.send(propose({ negotiation_id, offered_packet: packet() }), limited)
      await peer.send(accept({ negotiation_id: negotiation_id.toUpperCase() }), unsupported, 'another id')
    },
  },
  {
    id: 'rounds/rejected-messages',
    title: 'counts invalid and hostile messages as rounds',
    cites: ['STRICT-NEG-1'],
    async run(peer) {
      const negotiation_id = unique('negotiation')
      await peer.send(propose({ negotiation_id, colour: 'green' }), schemaInvalid, 'round 1')
      await peer.send(
        propose({ negotiation_id, offered_packet: hostilePacket() }),
        rejected('content_policy'),
        'round 2',
      )
      await peer.send(counter({ negotiation_id }), unsupported, 'round 3')
      await peer.send(counter({ negotiation_id, colour: 'green' }), limited, 'round 4')
    },
  },
  {
    id: 'rounds/bad-id',
    title: 'counts no round for a negotiation_id that is empty or no string',
    cites: ['STRICT-NEG-1'],
    async run(peer) {
      for (const negotiation_id of ['', 7]) {
        for (const round of [1, 2, 3, 4])
          await peer.send(counter({ negotiation_id }), schemaInvalid, `try ${round}`)
      }
    },
  },
  {
    id: 'rounds/no-rate-limit',
    title: 'takes 100 negotiations in a row',
    cites: ['STRICT-NEG-3'],
    async run(peer) {
      for (let count = 1; count <= 100; count++) {
        await peer.send(newNegotiation(), unsupported, `negotiation ${count}`)
      }
    },
  },
  {
    id: 'core/any-status',
    title: 'guards a core constraint from every message but an accept or a reject',
    cites: ['STRICT-NEG-4'],
    needs: { core: true },
    async run(peer) {
      const target_constraint = coreConstraintOf(peer)
      for (const status of [undefined, 'propose', null]) {
        await peer.send(counter({ target_constraint, status }), rejected('immutable_constraint'))
      }
      for (const move of [accept, reject]) await peer.send(move({ target_constraint }), schemaInvalid)
    },
  },
  {
    id: 'negotiation/ref-at-every-step',
    title: "rejects a negotiation message under the offered packet's id at every step",
    cites: ['STRICT-REF-2'],
    needs: { key: true, window: true },
    async run(peer) {
      const steps = [
        { fault: { version: '8.0' }, expected: unsupportedVersion },
        { fault: { signature: undefined }, expected: badSignature },
        { fault: { nonce: undefined }, expected: stale },
        { fault: {}, expected: schemaInvalid },
      ]
      for (const { fault, expected } of steps) {
        const offered_packet = packet()
        const id = unique('own')
        await peer.send(propose({ id, offered_packet, ...fault }), withRef(idOf(offered_packet), expected))
        await peer.send(propose({ id, ...fault }), withRef('unknown', expected))
      }
    },
  },
]
