import type { Lesson, Standing, Trial } from '@a2a/absorption-store'
import type { ExperiencePacket } from '@a2a/core'
import { type Evaluator, runTrial, type TrialReport, tightenedRules } from '@a2a/gate'
import { findLesson } from '../lessons/lookup.ts'
import { activeCopies, barredStanding } from '../lessons/policy.ts'
import { recall } from '../lessons/recall.ts'
import { activeOn, isolatedBecause } from '../lessons/result.ts'
import { actors, change, type Parts } from '../parts.ts'

/** How long a trial that did not pass keeps tightening its sender's threshold. */
const strikeLifeMs = 30 * 86_400_000

/** A lesson that brings down every worker that tries it must not do so for ever. */
const maxCrashes = 5

/** Runs a claimed trial and commits its decision. It rejects, having decided nothing, if `signal` aborts. */
export async function conductTrial(
  parts: Parts,
  evaluator: Evaluator,
  trial: Trial,
  signal: AbortSignal,
): Promise<void> {
  const lesson = await findLesson(parts.store, trial.delta_id)
  const report =
    trial.crashes < maxCrashes ? await measure(parts, { evaluator, trial, lesson, signal }) : undefined

  const decided = await change(parts, actors.gate, async ({ tx, cause }) => {
    // The claim is lost if another worker took over, or the operator decided first.
    if (!(await tx.trials.finish(trial, { report, isStrike: isStrike(report) }, cause))) return undefined
    const standing =
      (await barredStanding(tx, lesson.content_digest)) ?? standingAfter(report, lesson.delta_id)
    // Copies planted in advance would outlive a rollback of the first.
    const [copy] = standing.status === 'active' ? await activeCopies(tx, lesson) : []
    if (copy)
      return tx.lessons.update(
        lesson.delta_id,
        isolatedBecause(`the same content is in use as ${copy}`),
        cause,
      )
    // Harm bars the content, or its sender could shop for a topic on which it passes.
    return tx.lessons.update(lesson.delta_id, standing, { ...cause, bar: report?.verdict === 'harm' })
  })
  if (decided) {
    const fields = {
      delta_id: decided.delta_id,
      status: decided.status,
      summary: report?.summary,
      cause: report?.cause,
    }
    parts.log[report?.cause === undefined ? 'info' : 'warn'](fields, 'trial ended')
  }
}

type Run = { evaluator: Evaluator; trial: Trial; lesson: Lesson; signal: AbortSignal }

async function measure(
  { store, settings, now }: Parts,
  { evaluator, trial, lesson, signal }: Run,
): Promise<TrialReport> {
  const baselineFor = async (target: string | undefined): Promise<ExperiencePacket[]> =>
    (await recall(store, { target })).lessons.map(({ packet }) => packet)
  const { rules, guardTopics } = settings.trials

  return runTrial({
    candidate: lesson.packet,
    baseline: await baselineFor(lesson.packet.absorption.target),
    guards: await Promise.all(
      guardTopics.map(async (topic) => ({ topic, baseline: await baselineFor(topic.target) })),
    ),
    rules: tightenedRules(rules, await store.trials.strikes(trial, now() - strikeLifeMs)),
    seed: trial.seed,
    evaluator,
    signal,
  })
}

/** A trial that measured nothing gave its sender no chance of a lucky pass, so it costs nothing. */
function isStrike(report: TrialReport | undefined): boolean {
  return report === undefined || (report.verdict !== 'gain' && report.pairsRun > 0)
}

function standingAfter(report: TrialReport | undefined, deltaId: string): Standing {
  const release = "the operator's approval or another trial releases it"
  if (report === undefined)
    return isolatedBecause(`the peer stopped during its trial ${maxCrashes} times; ${release}`)

  const { verdict, summary } = report
  const effect = { note: summary, metrics: metricsOf(report, deltaId) }
  if (verdict === 'gain') return activeOn('trial', deltaId, effect)
  if (verdict === 'harm' || verdict === 'no_gain')
    return { status: 'rejected', reason: `trial_failed: ${summary}`, effect }
  return { ...isolatedBecause(`${summary}; ${release}`), ...(report.pairsRun > 0 && { effect }) }
}

function metricsOf(report: TrialReport, deltaId: string): Record<string, number | string> {
  return {
    delta_id: deltaId,
    verdict: report.verdict,
    baseline_sr: report.baselineRate,
    trial_sr: report.trialRate,
    pairs: report.pairsRun,
    e_value: report.eValue,
    threshold: report.threshold,
    max_pairs: report.rules.maxPairs,
    min_gain: report.rules.minGain,
    ...(report.cost !== undefined && { cost: report.cost }),
  }
}
