import { expect, test } from 'vitest'
import { medianOf, shareOf } from '../src/field/binomial.ts'
import { simulate, summarise } from '../src/field/simulate.ts'
import { missesOf } from '../src/field/targets.ts'

// So few trials say little about a share. They do show any coin that is drawn twice, lost or forged.
test.each([
  ['hard', 1, 'none'],
  ['abandoned', 1, 'none'],
  ['repeated', 1, 'none'],
  ['helpful', 2, 'gain'],
  ['harmful', 2, 'harm'],
  ['pooled', 1, 'gain'],
  ['forged', 2, 'none'],
  ['sender-harmful', 1, 'harm'],
])('%s: in %i trials the peer counts what the agents saw, and proves %s', async (name, trials, verdict) => {
  expect(await simulate(name, { seed: 1, trials })).toMatchObject({
    miscounted: 0,
    gain: { value: Number(verdict === 'gain') },
    harm: { value: Number(verdict === 'harm') },
  })
})

test('the forged counts do move a verdict when a trusted peer sends them', async () => {
  const { gain, harm } = await simulate('forged-control', { seed: 1, trials: 1 })
  expect(gain.value + harm.value).toBe(1)
})

test('a seed fixes the result', async () => {
  const row = () => simulate('helpful', { seed: 2, trials: 1 })
  expect(await row()).toEqual(await row())
})

test('the intervals are the exact binomial ones', () => {
  // With no success in n trials, the upper bound is 1 − 0.025^(1/n).
  expect(shareOf(0, 20)).toEqual({ value: 0, low: 0, high: expect.closeTo(1 - 0.025 ** (1 / 20), 4) })
  expect(shareOf(5, 100)).toMatchObject({ low: expect.closeTo(0.0164, 4), high: expect.closeTo(0.1128, 4) })
  const ranks = Array.from({ length: 100 }, (_, index) => index + 1)
  expect(medianOf(ranks)).toMatchObject({ low: 40, high: 61 })
})

test.each([
  ['useless', { gain: 10 }, undefined],
  ['useless', { gain: 11 }, /more than 5%/],
  ['useless', { harm: 11 }, /more than 5%/],
  ['useless', { isCountedRight: false }, /not what the agents saw/],
  ['helpful', { gain: 91, episodes: 45 }, undefined],
  ['helpful', { gain: 89 }, /less than 95%/],
  ['harmful', { harm: 100, episodes: 46 }, /above 45/],
  ['pooled', { gain: 100, episodes: 10 }, undefined],
  ['pooled', { gain: 100, episodes: 11 }, /one alone/],
  ['forged', { gain: 1 }, /moved a verdict/],
  ['forged-control', { gain: 99 }, /would not have proven/],
])('%s with %j in 100 trials misses %s', (name, outcomes, miss) => {
  const rowOf = (name, { gain = 0, harm = 0, episodes = 40, isCountedRight = true }) =>
    summarise(
      name,
      Array.from({ length: 100 }, (_, index) => ({
        verdict: index < gain ? 'gain' : index < gain + harm ? 'harm' : 'none',
        episodes,
        isCountedRight,
      })),
    )
  const misses = missesOf(rowOf(name, outcomes), [rowOf('helpful', { gain: 100 })])
  expect(misses).toEqual(miss ? [expect.stringMatching(miss)] : [])
})
