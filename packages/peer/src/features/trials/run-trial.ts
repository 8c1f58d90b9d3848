import type { Commitment, LessonState, Trial } from '@a2a/absorption-store'
import {
  type Evaluator,
  rulesAfterFailedTrials,
  runTrial,
  type Topic,
  type TrialReport,
  type TrialRules,
} from '@a2a/gate'
import { describeTasks, sharedErrorLine } from '@a2a/search'
import { actors } from '../../context/actors.ts'
import { dayMs } from '../../context/durations.ts'
import type { Uses, WriteContext } from '../../context/services.ts'
import { queueTrial } from '../../model/commitments/trial-schedule.ts'
import { endAsRevoked, isUnderRevokedGrant } from '../../model/commitments/unfinished.ts'
import { maxCrashes } from '../../model/commitments/worker.ts'
import type { Lesson } from '../../model/lessons/lesson.ts'
import { findLesson } from '../../model/lessons/lookup.ts'
import { activeCopies, statusIfBarred } from '../../model/lessons/policy.ts'
import { activeState, inactiveState, isolatedBecause } from '../../model/lessons/result.ts'
import { setStatus } from '../../model/lessons/status.ts'
import { baselineFor, baselineOf, sharedRunsFor } from './baselines.ts'
import { createMeter, waitsForBudget } from './budget.ts'

/** A trial that did not pass tightens its sender's threshold for this long. */
const strikeLifeMs = 30 * dayMs

const release = "the operator's approval or another trial releases it"

export type TrialServices = Uses<'store' | 'view' | 'transact' | 'settings' | 'log' | 'now'>

/** Runs a claimed trial and commits its decision. It rejects, having decided nothing, if `signal` aborts. */
export async function runLessonTrial(
  services: TrialServices,
  evaluator: Evaluator,
  commitment: Commitment,
  signal: AbortSignal,
): Promise<void> {
  const trial = await services.store.trials.get(commitment.id)
  if (trial === undefined) return
  const lesson = await findLesson(services.view(), trial.delta_id)
  const isWorthTrying =
    lesson.status === 'isolated' &&
    trial.crashes < maxCrashes &&
    !(await isUnderRevokedGrant(services.view(), commitment))
  const measured = isWorthTrying
    ? await measure(services, { evaluator, claim: commitment, trial, lesson, signal })
    : undefined
  const report = measured?.report

  const requester = { actor: actors.gate, request: commitment.request }
  const decided = await services.transact(requester, async (write) => {
    if (await isUnderRevokedGrant(write, commitment)) return void (await endAsRevoked(write, commitment))
    // The claim is lost if another worker took over, or the operator decided first.
    const isHeld = await write.tx.trials.finish(
      commitment,
      { ...measured, isStrike: isStrike(report) },
      write.audit,
    )
    return isHeld ? decide(write, await findLesson(write, trial.delta_id), report) : undefined
  })
  if (decided === undefined) return
  const { delta_id, status } = decided
  const fields = { delta_id, status, summary: report?.summary, cause: report?.cause }
  services.log[report?.cause === undefined ? 'info' : 'warn'](fields, 'trial ended')
}

async function decide(write: WriteContext, lesson: Lesson, report: TrialReport | undefined): Promise<Lesson> {
  const isolate = (why: string) => setStatus(write, lesson, isolatedBecause(why))
  if (lesson.status === 'expired') return isolate(`it had expired before its trial began; ${release}`)
  if ((await write.read.peers.get(lesson.sender))?.is_removed && report?.verdict === 'gain')
    return isolate("its sender has been removed; only the operator's approval releases it")
  const state =
    (await statusIfBarred(write.read, lesson.content_digest)) ?? stateAfter(report, lesson.delta_id)
  // Copies planted in advance would outlive a rollback of the first.
  const [copy] = state.status === 'active' ? await activeCopies(write.read, lesson) : []
  if (copy) return isolate(`the same content is in use as ${copy}`)
  // Harm bars the content, or its sender could shop for a topic on which it passes.
  const decided = await setStatus(write, lesson, state, { bar: report?.verdict === 'harm' })
  if (report && decided.status === 'active') await noteProvenTasks(write, decided, report)
  if (report?.unfinished && decided.status === 'isolated') {
    // Further rounds come out of the next day's budget, so that every lesson of today gets its first.
    const tomorrowMs = (Math.floor(write.nowMs / dayMs) + 1) * dayMs
    await queueTrial(write, decided, report.unfinished === 'paused' ? write.nowMs : tomorrowMs, {
      isPostponed: true,
    })
  }
  return decided
}

/** A trial hands the lesson to the agent, and so skips search. This lets search find it for the tasks on which it helped. */
async function noteProvenTasks(
  { tx }: WriteContext,
  { delta_id, packet }: Lesson,
  { pairs, guards }: TrialReport,
): Promise<void> {
  const helped = pairs.flatMap((pair) => (pair.with > pair.without && pair.task) || [])
  const unrelated = guards.flatMap((guard) => guard.pairs.flatMap(({ task }) => task ?? []))
  const keywords = describeTasks(helped, unrelated)
  if (keywords.tasks.length === 0) return
  await tx.provenTasks.put(delta_id, { ...keywords, errorLine: sharedErrorLine(helped, packet.content) })
}

type Run = { evaluator: Evaluator; claim: Commitment; trial: Trial; lesson: Lesson; signal: AbortSignal }

/** `continues` is the id of the trial whose pairs the report begins with. */
type Measured = { report: TrialReport; baseline: string[]; continues?: string }

async function measure(
  services: Uses<'store' | 'view' | 'transact' | 'settings' | 'now'>,
  { evaluator, claim, trial, lesson, signal }: Run,
): Promise<Measured> {
  const { store, settings, now, view } = services
  const { rules, guardTopics } = settings.trials
  const packetsOf = (lessons: Lesson[]) => lessons.map(({ packet }) => packet)
  const guardFor = async (topic: Topic) => ({
    topic,
    baseline: packetsOf(await baselineFor(services, lesson, topic.target)),
  })

  const last = await store.trials.lastMeasured(lesson.delta_id)
  // Evidence is about one baseline, so it carries over only while that is in use.
  const frozen = last?.report.unfinished && last.report.runs > 0 ? await baselineOf(view(), last) : undefined
  const continued = frozen && last
  const baseline = frozen ?? (await baselineFor(services, lesson, lesson.packet.absorption.target))
  const origin = { baseline: baseline.map(({ delta_id }) => delta_id), continues: continued?.id }
  const meter = createMeter(services, evaluator)
  const report = await runTrial({
    candidate: lesson.packet,
    baseline: packetsOf(baseline),
    guards: await Promise.all(guardTopics.map(guardFor)),
    rules: rulesAfterStrikes(rules, await store.trials.strikes(trial, now() - strikeLifeMs)),
    resume: continued?.report,
    // An operator who asks for another trial may have mended the evaluator.
    shared: last && last.report.runs !== 0 ? undefined : await sharedRunsFor(view(), lesson),
    seed: trial.seed,
    evaluator: meter.evaluator,
    // A trial that began again after each restart would pay twice, and give a useless lesson another chance.
    mayRun: (runs, progress) =>
      meter.book(runs, ({ tx }) => tx.trials.saveProgress(claim, { ...origin, report: progress })),
    signal,
  }).finally(meter.close)
  return { report, ...origin }
}

/** The further pairs that a higher threshold needs come as further rounds, which only a promising lesson gets. */
function rulesAfterStrikes(rules: TrialRules, strikes: number): TrialRules {
  const { alpha, maxPairs } = rulesAfterFailedTrials(rules, strikes)
  return { ...rules, alpha, maxRounds: Math.ceil((rules.maxRounds * maxPairs) / rules.maxPairs) }
}

/** A trial that measured nothing gave its sender no chance of a lucky pass, so it costs nothing. */
function isStrike(report: TrialReport | undefined): boolean {
  return report !== undefined && report.verdict !== 'gain' && report.pairsRun > 0
}

function stateAfter(report: TrialReport | undefined, deltaId: string): LessonState {
  if (report === undefined)
    return isolatedBecause(`the peer stopped during its trial ${maxCrashes} times; ${release}`)

  const { verdict, summary } = report
  const effect = { note: summary, metrics: metricsOf(report, deltaId) }
  if (verdict === 'gain') return activeState('trial', deltaId, effect)
  if (verdict === 'harm' || verdict === 'no_gain')
    return { ...inactiveState('rejected', 'trial_failed', summary), effect }
  const next = {
    paused: waitsForBudget,
    promising: 'it continues tomorrow, or when the operator asks',
    none: release,
  }
  return {
    ...isolatedBecause(`${summary}; ${next[report.unfinished ?? 'none']}`),
    ...(report.pairsRun > 0 && { effect }),
  }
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
