import { formatRefusalReason } from '@a2a/core'
import { expect, test } from 'vitest'
import { checkCoreConstraints, checkRoundCap, negotiationIdOf } from '../src/guards.ts'

test('the round at the cap passes and the next is refused', () => {
  expect(checkRoundCap('n', 3, 3)).toBeUndefined()
  expect(formatRefusalReason(checkRoundCap('n', 4, 3))).toBe(
    'negotiation_limit: negotiation_id n exceeded 3 rounds',
  )
  expect(formatRefusalReason(checkRoundCap('n'.repeat(10_000), 4, 3)).length).toBeLessThan(200)
})

test('only a non-empty negotiation_id counts rounds', () => {
  expect(negotiationIdOf({ negotiation_id: ' ' })).toBe(' ')
  for (const negotiation_id of [undefined, '', 7, null]) {
    expect(negotiationIdOf({ proposal_id: 'p', negotiation_id })).toBeUndefined()
  }
})

const core = ['stay offline', 'no spending']

test.each([
  ['a propose', { proposed_change: 'c' }],
  ['a counter', { status: 'counter', revised_change: 'c' }],
  ['a counter that omits its status', { revised_change: 'c' }],
  ['a propose with a made-up status', { status: 'propose', proposed_change: 'c' }],
])('%s cannot target a core constraint', (_, move) => {
  expect(formatRefusalReason(checkCoreConstraints({ ...move, target_constraint: 'no spending' }, core))).toBe(
    'immutable_constraint: no spending is a core constraint and cannot be negotiated',
  )
})

test.each([['No spending'], ['no spending '], ['spending'], [['no spending']], [undefined]])(
  'the target %j is not a core constraint',
  (target_constraint) => {
    expect(checkCoreConstraints({ proposed_change: 'c', target_constraint }, core)).toBeUndefined()
  },
)

test.each(['accept', 'reject'])('%s targets nothing', (status) => {
  expect(checkCoreConstraints({ status, target_constraint: 'no spending' }, core)).toBeUndefined()
})
