import { expect, test } from 'vitest'
import { isBrokenPromise, trackCommitments } from '../../src/record/commitments.ts'
import { step } from '../fixtures.ts'

const admitted = ['admitted', 0, { deadline_ms: 100 }]
const recordOf = ([outcome, time_ms, commitment], issuer = 'a') => ({
  claims: { ...step(outcome, 'job', commitment), issuer, time_ms },
})

function statusesAfter(steps, nowMs) {
  const tracker = trackCommitments()
  const ended = steps.flatMap((each) => tracker.observe(recordOf(each)) ?? [])
  return [...ended, ...tracker.unended(nowMs)]
}

test.each([
  ['kept', false, [admitted, ['started', 1], ['completed', 100]]],
  ['kept', false, [admitted, ['failed', 5]]],
  ['kept', false, [admitted, ['absorbed', 5], ['lapsed', 200]]],
  ['handed_over', false, [admitted, ['handed_over', 5, { operator: 'b' }]]],
  ['open', false, [['admitted', 0, { deadline_ms: 500 }]]],
  ['late', true, [admitted, ['completed', 101]]],
  [
    'late',
    true,
    [
      admitted,
      ['resumed', 50, { deadline_ms: 900 }],
      ['admitted', 60, { deadline_ms: 900 }],
      ['completed', 101],
    ],
  ],
  ['lapsed', true, [admitted, ['lapsed', 101]]],
  ['never_started', true, [admitted, ['deny', 5]]],
  ['never_ended', true, [admitted, ['started', 1]]],
  ['never_ended', true, [['resumed', 0, { deadline_ms: 100, operator: 'b' }]]],
])('%s (broken: %s) after %j', (state, broken, steps) => {
  expect(statusesAfter(steps, 500).map((status) => [status.state, isBrokenPromise(status)])).toEqual([
    [state, broken],
  ])
})

test('without a deadline there is no promise', () => {
  expect(
    statusesAfter(
      [
        ['admitted', 0],
        ['started', 1],
        ['resumed', 2, { deadline_ms: 5 }],
      ],
      500,
    ),
  ).toEqual([])
})

test('attempts are counted, and one issuer cannot end the promise of another', () => {
  const tracker = trackCommitments()
  for (const each of [admitted, ['started', 1], ['resumed', 2]]) tracker.observe(recordOf(each))
  expect(tracker.observe(recordOf(['completed', 3], 'b'))).toBeUndefined()
  expect([...tracker.unended(4)]).toMatchObject([{ issuer: 'a', state: 'open', attempts: 2 }])
})
