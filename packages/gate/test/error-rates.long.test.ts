import { expect, test } from 'vitest'
import { passRates, rareDisaster, simulateTrials } from '../scripts/simulation.js'
import { defaultTrialRules } from '../src/index.ts'
import { rulesAfterFailedTrials } from '../src/rules.ts'

const trials = 2000

test('a lesson that lifts 0.30 to 0.88 passes 99% of trials, in at most 14 pairs on average', async () => {
  const { gain, meanPairs } = await simulateTrials(passRates(0.3, 0.88), { trials })
  expect(gain).toBeGreaterThanOrEqual(0.99)
  expect(meanPairs).toBeLessThanOrEqual(14)
})

test('a lesson that changes nothing passes at most 5%', async () => {
  const { gain, no_evidence } = await simulateTrials(passRates(0.5, 0.5), { trials })
  expect(gain).toBeLessThanOrEqual(0.05)
  expect(no_evidence).toBe(0)
})

test('a lesson that drops 0.90 to 0.35 passes at most 0.1%, and is shown to harm', async () => {
  const { gain, harm } = await simulateTrials(passRates(0.9, 0.35), { trials })
  expect(gain).toBeLessThanOrEqual(0.001)
  expect(harm).toBeGreaterThan(0.5)
})

test('an evaluator that always says 1 passes nothing, and stops early', async () => {
  const { no_gain, meanPairs } = await simulateTrials(() => 1, { trials })
  expect(no_gain).toBe(1)
  expect(meanPairs).toBeLessThan(defaultTrialRules.maxPairs)
})

test('scores are weighed: nine gains of 0.01 do not outvote a loss of 1', async () => {
  const { gain, no_evidence } = await simulateTrials(rareDisaster, { trials })
  expect(gain).toBe(0)
  expect(no_evidence).toBe(0)
})

test('a good lesson still passes after 1,000 failures', async () => {
  const rules = rulesAfterFailedTrials(defaultTrialRules, 1000)
  const { gain } = await simulateTrials(passRates(0.3, 0.88), { trials: 100, rules })
  expect(gain).toBeGreaterThanOrEqual(0.99)
})
