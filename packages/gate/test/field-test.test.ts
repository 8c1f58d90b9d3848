import { expect, test } from 'vitest'
import { fieldEffect, fieldVerdict } from '../src/index.ts'

function seeded(seed) {
  return () => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0
    return seed / 2 ** 32
  }
}

/** Looks after every episode, as a peer does, and gives the first verdict. */
function runTrial(random, { chance = 0.5, passes, episodes = 120 }) {
  const counts = [true, false].flatMap((isServed) =>
    [0, 1].map((score) => ({ chance, isServed, score, episodes: 0 })),
  )
  for (let episode = 0; episode < episodes; episode++) {
    const isServed = random() < chance
    const score = Number(random() < passes(isServed))
    counts.find((count) => count.isServed === isServed && count.score === score).episodes++
    const verdict = fieldVerdict(counts)
    if (verdict) return { verdict, counts }
  }
  return { counts }
}

const trials = (count, terms) => {
  const random = seeded(7)
  return Array.from({ length: count }, () => runTrial(random, terms))
}
const shareWith = (results, verdict) =>
  results.filter((result) => result.verdict === verdict).length / results.length

test.each([0.5, 0.8])(
  'a lesson that changes nothing is seldom proven either way, when served with chance %d',
  (chance) => {
    const results = trials(400, { chance, passes: () => 0.6 })
    expect(shareWith(results, 'gain')).toBeLessThanOrEqual(0.05)
    expect(shareWith(results, 'harm')).toBeLessThanOrEqual(0.05)
  },
)

test('a clear gain and a clear harm are proven', () => {
  expect(shareWith(trials(100, { passes: (isServed) => (isServed ? 0.9 : 0.3) }), 'gain')).toBeGreaterThan(
    0.97,
  )
  expect(shareWith(trials(100, { passes: (isServed) => (isServed ? 0.3 : 0.9) }), 'harm')).toBeGreaterThan(
    0.97,
  )
})

test('the interval holds the true effect at the moment of the verdict, and leaves out 0 just when there is one', () => {
  const results = trials(100, { passes: (isServed) => (isServed ? 0.75 : 0.5) })
  const effects = results.map(({ counts }) => fieldEffect(counts))
  expect(effects.filter(({ low, high }) => low <= 0.25 && 0.25 <= high).length).toBeGreaterThanOrEqual(90)
  expect(effects.map(({ low }) => low >= 0)).toEqual(results.map(({ verdict }) => verdict === 'gain'))
  expect(shareWith(results, undefined)).toBeGreaterThan(0)
})

test('counts can be split among machines, in any order', () => {
  const count = (isServed, score, episodes) => ({ chance: 0.5, isServed, score, episodes })
  const whole = fieldEffect([count(true, 0.9, 20), count(false, 0.4, 10), count(false, 1, 10)])
  const split = fieldEffect([
    count(false, 1, 10),
    count(true, 0.9, 5),
    count(false, 0.4, 10),
    count(true, 0.9, 15),
  ])
  expect(split.low).toBeCloseTo(whole.low)
  expect(split.high).toBeCloseTo(whole.high)
  expect(whole.estimate).toBeCloseTo(0.2)
})

test('with no episodes nothing is known', () => {
  expect(fieldVerdict([])).toBeUndefined()
  expect(fieldEffect([])).toEqual({ estimate: null, low: -1, high: 1 })
})

test.each([{ chance: 1 }, { score: 1.5 }, { score: Number.NaN }, { episodes: -1 }])(
  'a count with %o is refused',
  (fault) => {
    expect(() => fieldVerdict([{ chance: 0.5, isServed: true, score: 1, episodes: 1, ...fault }])).toThrow(
      /a count needs/,
    )
  },
)

test('a coin that falls mostly one way proves nothing while the scores are equal', () => {
  const counts = [true, false].map((isServed) => ({
    chance: 0.5,
    isServed,
    score: 0,
    episodes: isServed ? 1 : 12,
  }))
  expect(fieldVerdict(counts)).toBeUndefined()
  expect(fieldEffect(counts).low).toBeLessThanOrEqual(0)
})
