import { hash } from 'node:crypto'
import { type Estimate, medianOf, shareOf } from './binomial.ts'
import { type ScenarioName, scenarios } from './scenarios.ts'
import type { TrialResult, Verdict } from './trials.ts'
import { withWorld } from './world.ts'

export type Row = {
  name: ScenarioName
  trials: number
  gain: Estimate
  harm: Estimate
  episodes: Estimate
  /** Counts the trials in which the peer's counts differ from what the agents saw. */
  miscounted: number
}

/** A trial depends only on the seed, its scenario and its number, so a short run is the start of a longer one. */
export const runTrial = (name: ScenarioName, seed: number, index: number): Promise<TrialResult> =>
  withWorld(hash('sha256', `${seed}/${name}/${index}`, 'buffer').readUIntBE(0, 6), scenarios[name].trial)

export async function simulate(
  name: ScenarioName,
  { seed, trials }: { seed: number; trials: number },
): Promise<Row> {
  const results: TrialResult[] = []
  for (let index = 0; index < trials; index++) results.push(await runTrial(name, seed, index))
  return summarise(name, results)
}

export function summarise(name: ScenarioName, results: TrialResult[]): Row {
  const trials = results.length
  const proven = (wanted: Verdict) =>
    shareOf(results.filter(({ verdict }) => verdict === wanted).length, trials)
  return {
    name,
    trials,
    gain: proven('gain'),
    harm: proven('harm'),
    episodes: medianOf(results.map(({ episodes }) => episodes)),
    miscounted: results.filter(({ isCountedRight }) => !isCountedRight).length,
  }
}
