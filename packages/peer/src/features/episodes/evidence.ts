import type { OutcomeCount } from '@a2a/absorption-store'
import { type FieldCount, type FieldVerdict, fieldEffect, fieldVerdict } from '@a2a/gate'

/** This is what the episodes with a coin say of serving a lesson. The effect is the change in the mean score. */
export type RandomisedEvidence = {
  served: number
  withheld: number
  verdict: FieldVerdict | null
  effect: { estimate: number | null; low: number; high: number }
}

export const countEpisodes = (counts: { episodes: number }[]): number =>
  counts.reduce((sum, { episodes }) => sum + episodes, 0)

/** Leaves out what was only observed, since hard failures attract more lessons. */
export const withCoins = (counts: OutcomeCount[]): FieldCount[] =>
  counts.flatMap(({ coin, is_served, score, episodes }) =>
    coin ? [{ chance: coin.chance, isServed: is_served, score, episodes }] : [],
  )

export const rounded = (value: number): number => Math.round(value * 1000) / 1000 || 0

/** Gives `null` if no coin was drawn. */
export function randomisedEvidence(all: OutcomeCount[]): RandomisedEvidence | null {
  const counts = withCoins(all)
  return counts.length === 0 ? null : evidenceFrom(counts)
}

export function evidenceFrom(counts: FieldCount[]): RandomisedEvidence {
  const { estimate, low, high } = fieldEffect(counts)
  return {
    served: countEpisodes(counts.filter(({ isServed }) => isServed)),
    withheld: countEpisodes(counts.filter(({ isServed }) => !isServed)),
    verdict: fieldVerdict(counts) ?? null,
    effect: { estimate: estimate && rounded(estimate), low: rounded(low), high: rounded(high) },
  }
}
