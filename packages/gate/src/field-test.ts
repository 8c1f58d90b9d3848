import { A2AError } from '@a2a/core'
import { Bet } from './bet.ts'

/** Counts the episodes in which a coin of one bias fell one way, and which then earned one score. */
export type FieldCount = {
  /** The coin served the lesson with this probability, which is above 0 and below 1. */
  chance: number
  isServed: boolean
  /** It runs from 0 to 1. */
  score: number
  episodes: number
}

/** `gain` or `harm` is wrongly proven of a lesson that changes nothing at most one time in this many, each. */
const threshold = 20

/**
 * A score is compared with a baseline only to lower the noise, so any baseline is valid. With wealth split over fixed ones,
 * the order of the episodes does not matter, and the counts of several machines can simply be added.
 */
const baselines = [0.3, 0.5, 0.6, 0.7, 0.8, 0.9]

const roundingError = 1e-9

export type FieldVerdict = 'gain' | 'harm'

/** Says whether serving a lesson has been proven to raise or to lower the mean score. It may be asked after every episode. */
export function fieldVerdict(counts: readonly FieldCount[]): FieldVerdict | undefined {
  counts.forEach(requireValid)
  // A coin that falls mostly one way wins a bet by itself, so the two means must differ in the same direction.
  const difference = meanScore(counts, true) - meanScore(counts, false)
  if (difference > roundingError) return evidenceBeyond(counts, 1, 0) >= threshold ? 'gain' : undefined
  return difference < -roundingError && evidenceBeyond(counts, -1, 0) >= threshold ? 'harm' : undefined
}

export type FieldEffect = {
  /** This is the mean score when served, minus the mean score when withheld. It is `null` until both have happened. */
  estimate: number | null
  /** Each bound is ever wrong with a chance of at most 5%, however often it is looked at. */
  low: number
  high: number
}

/** Gives the changes in mean score that the counts have not ruled out. They exclude 0 when `fieldVerdict` has a verdict. */
export function fieldEffect(counts: readonly FieldCount[]): FieldEffect {
  counts.forEach(requireValid)
  const estimate = meanScore(counts, true) - meanScore(counts, false)
  if (Number.isNaN(estimate)) return { estimate: null, low: -1, high: 1 }
  const [low, high] = [largestRuledOut(counts, 1), -largestRuledOut(counts, -1)]
  return { estimate, low: Math.min(low, estimate), high: Math.max(high, estimate) }
}

/** Each episode stands for the inverse of its chance, so that coins of different biases can be mixed. */
function meanScore(counts: readonly FieldCount[], isServed: boolean): number {
  let [total, weights] = [0, 0]
  for (const count of counts.filter((each) => each.isServed === isServed)) {
    const weight = count.episodes / (isServed ? count.chance : 1 - count.chance)
    total += weight * count.score
    weights += weight
  }
  return total / weights
}

/** The evidence falls as the effect that is bet against rises, so bisection finds where it crosses the threshold. */
function largestRuledOut(counts: readonly FieldCount[], direction: 1 | -1): number {
  let [ruledOut, possible] = [-1, 1]
  for (let step = 0; step < 24; step++) {
    const middle = (ruledOut + possible) / 2
    if (evidenceBeyond(counts, direction, middle) >= threshold) ruledOut = middle
    else possible = middle
  }
  return ruledOut
}

/**
 * Bets that serving moves the mean score in `direction` by more than `effect`. With coin z of chance p and score y, the
 * mean of (z − p)(y − baseline) is p(1 − p) times the true effect, because the coin is independent of everything before it.
 */
function evidenceBeyond(counts: readonly FieldCount[], direction: 1 | -1, effect: number): number {
  let wealth = 0
  for (const baseline of baselines) {
    const bet = new Bet()
    for (const { chance, isServed, score, episodes } of counts) {
      const largest = Math.max(chance, 1 - chance) * Math.max(baseline, 1 - baseline)
      const outcome = (direction * (Number(isServed) - chance) * (score - baseline)) / largest
      bet.settle(outcome, { times: episodes, margin: (chance * (1 - chance) * effect) / largest })
    }
    wealth += bet.wealth / baselines.length
  }
  return wealth
}

function requireValid({ chance, score, episodes }: FieldCount): void {
  if (chance > 0 && chance < 1 && score >= 0 && score <= 1 && Number.isSafeInteger(episodes) && episodes >= 0)
    return
  throw new A2AError(
    'invalid_option',
    'a count needs a chance between 0 and 1, a score from 0 to 1, and a whole number of episodes',
  )
}
