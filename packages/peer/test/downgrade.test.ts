import { expect, test } from 'vitest'
import { downgradeToV03 } from '../src/model/peers/downgrade.ts'

const oldClaim = { expected_effect: 'e', replay_hint: 'h' }
const oldPacket = { id: 'p', content: { version: '2', negotiation_id: 'n' }, verification_claim: oldClaim }
const packet = {
  ...oldPacket,
  version: '0.4',
  verification_claim: { ...oldClaim, scenario_ref: 's', metric: 'm', value: 1, repro: { n: 1 } },
}

test.each([
  ['a packet, but not its content', packet, oldPacket],
  ['a profile', { constraints: ['a'], core_constraints: ['b'] }, { constraints: ['a'] }],
  [
    'a propose, which keeps its target',
    { proposal_id: 'p', negotiation_id: 'n', target_constraint: 't', proposed_change: 'c' },
    { proposal_id: 'p', target_constraint: 't', proposed_change: 'c' },
  ],
  [
    'a counter, which does not',
    { proposal_id: 'p', target_constraint: 't', revised_change: 'c' },
    { proposal_id: 'p', revised_change: 'c' },
  ],
  [
    'nested packets',
    { proposal_id: 'p', offered_packet: packet, conditional_packet: packet },
    { proposal_id: 'p', offered_packet: oldPacket, conditional_packet: oldPacket },
  ],
])('v0.4 fields go from %s', (_, message, expected) => {
  const before = structuredClone(message)
  expect(downgradeToV03(message)).toStrictEqual(expected)
  expect(message).toStrictEqual(before)
})
