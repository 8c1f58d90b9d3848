import { expect, test } from 'vitest'
import { defaultTrialRules, resolveTrialRules, rulesAfterFailedTrials } from '../src/rules.ts'

test('rules that are left out or undefined take their defaults', () => {
  expect(resolveTrialRules({ alpha: undefined, maxPairs: 9 })).toEqual({ ...defaultTrialRules, maxPairs: 9 })
})

test.each([
  ['alpha', 0],
  ['alpha', 5],
  ['alpha', '0.05'],
  ['alpha', Number.MIN_VALUE],
  ['maxPairs', 1.5],
  ['maxPairs', Infinity],
  ['minGain', Number.NaN],
  ['guardTolerance', 1],
  ['runTimeoutMs', 2 ** 31],
  ['maxpairs', 10],
])('%s: %s is refused by name', (name, value) => {
  expect(() => resolveTrialRules({ [name]: value })).toThrow(
    expect.objectContaining({ code: 'invalid_trial_rules', message: expect.stringContaining(name) }),
  )
})

test('a losing streak spends under 1.65 alpha', () => {
  const streak = Array.from({ length: 10_000 }, (_, failures) =>
    rulesAfterFailedTrials(defaultTrialRules, failures),
  )
  expect(streak[0]).toEqual(defaultTrialRules)
  expect(streak[1]).toEqual({ ...defaultTrialRules, alpha: 0.0125, maxPairs: 88 })
  expect(streak.reduce((spent, { alpha }) => spent + alpha, 0)).toBeLessThan(1.65 * defaultTrialRules.alpha)
})

test.each([-1, 0.5, Number.NaN])('%s is not a count of failures', (failures) => {
  expect(() => rulesAfterFailedTrials(defaultTrialRules, failures)).toThrow('count of failed trials')
})
