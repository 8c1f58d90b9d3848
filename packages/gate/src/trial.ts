import type { ExperiencePacket } from '@a2a/core'
import type { Evaluator, Topic } from './evaluator.ts'
import { runPairs } from './pairs.ts'
import { buildReport, type GuardMeasurement, type TrialReport } from './report.ts'
import { resolveTrialRules, type TrialRules } from './rules.ts'
import { gainTest, guardTest } from './sequential-test.ts'

/** The candidate must do no harm on a guard's topic. `baseline` holds the lessons already in use there. */
export type Guard = { topic: Topic; baseline: ExperiencePacket[] }

export type Trial = {
  candidate: ExperiencePacket
  /** Both runs of a pair get these lessons. */
  baseline: ExperiencePacket[]
  guards?: Guard[]
  evaluator: Evaluator
  /** Fixes every pair's seed. A sender who knows it can fit a lesson to the very tasks that will test it. */
  seed: number
  rules?: Partial<TrialRules>
  signal?: AbortSignal
}

/**
 * Runs the evaluator with and without the candidate until the evidence decides. Whatever goes wrong with the
 * evaluator is reported as `no_evidence`.
 *
 * @throws A2AError `invalid_trial_rules`, or the reason of `signal` once it aborts.
 */
export async function runTrial(trial: Trial): Promise<TrialReport> {
  const { candidate, baseline, evaluator, seed, signal } = trial
  const rules = resolveTrialRules(trial.rules)
  const settings = { evaluator, signal, timeoutMs: rules.runTimeoutMs }

  const comparison = { candidate, baseline, topic: topicOf(candidate), seedSource: `${seed}` }
  const own = await runPairs(comparison, gainTest(rules), settings)
  if (own.verdict !== 'gain') return buildReport(own, [], rules)

  const guards: GuardMeasurement[] = []
  for (const [index, guard] of (trial.guards ?? []).entries()) {
    const seedSource = `${seed}/guard ${index}`
    const measurement = await runPairs({ ...guard, candidate, seedSource }, guardTest(rules), settings)
    guards.push({ ...measurement, topic: guard.topic })
    if (measurement.verdict !== 'pass') break
  }
  return buildReport(own, guards, rules)
}

function topicOf({ type, absorption: { target } }: ExperiencePacket): Topic {
  return target === undefined ? { type } : { type, target }
}
