import type { Commitment, LessonState, Trial } from '@a2a/absorption-store'
import { type ExperiencePacket, visitStrings } from '@a2a/core'
import { type Evaluator, rulesAfterFailedTrials, runTrial, type Topic, type TrialReport } from '@a2a/gate'
import { actors } from '../../context/actors.ts'
import { dayMs } from '../../context/durations.ts'
import type { Uses, WriteContext } from '../../context/services.ts'
import { endAsRevoked, isUnderRevokedGrant } from '../../model/commitments/unfinished.ts'
import { maxCrashes } from '../../model/commitments/worker.ts'
import type { Lesson } from '../../model/lessons/lesson.ts'
import { findLesson } from '../../model/lessons/lookup.ts'
import { activeCopies, statusIfBarred } from '../../model/lessons/policy.ts'
import { activeState, inactiveState, isolatedBecause } from '../../model/lessons/result.ts'
import { nearestLessons, newestLessons } from '../../model/lessons/select.ts'
import { setStatus } from '../../model/lessons/status.ts'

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
  const report = isWorthTrying ? await measure(services, { evaluator, trial, lesson, signal }) : undefined

  const requester = { actor: actors.gate, request: commitment.request }
  const decided = await services.transact(requester, async (write) => {
    if (await isUnderRevokedGrant(write, commitment)) return void (await endAsRevoked(write, commitment))
    // The claim is lost if another worker took over, or the operator decided first.
    const isHeld = await write.tx.trials.finish(
      commitment,
      { report, isStrike: isStrike(report) },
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
  if (lesson.status === 'expired') return isolate(`it was stale when its turn came; ${release}`)
  if ((await write.read.peers.get(lesson.sender))?.is_removed && report?.verdict === 'gain')
    return isolate("its sender has been removed; only the operator's approval releases it")
  const state =
    (await statusIfBarred(write.read, lesson.content_digest)) ?? stateAfter(report, lesson.delta_id)
  // Copies planted in advance would outlive a rollback of the first.
  const [copy] = state.status === 'active' ? await activeCopies(write.read, lesson) : []
  if (copy) return isolate(`the same content is in use as ${copy}`)
  // Harm bars the content, or its sender could shop for a topic on which it passes.
  return setStatus(write, lesson, state, { bar: report?.verdict === 'harm' })
}

type Run = { evaluator: Evaluator; trial: Trial; lesson: Lesson; signal: AbortSignal }

async function measure(
  services: Uses<'store' | 'view' | 'settings' | 'now'>,
  { evaluator, trial, lesson, signal }: Run,
): Promise<TrialReport> {
  const { store, settings, now } = services
  const { rules, guardTopics } = settings.trials
  const guardFor = async (topic: Topic) => ({
    topic,
    baseline: await baselineFor(services, lesson, topic.target),
  })

  return runTrial({
    candidate: lesson.packet,
    baseline: await baselineFor(services, lesson, lesson.packet.absorption.target),
    guards: await Promise.all(guardTopics.map(guardFor)),
    rules: rulesAfterFailedTrials(rules, await store.trials.strikes(trial, now() - strikeLifeMs)),
    seed: trial.seed,
    evaluator,
    signal,
  })
}

/** Returns the topic's lessons and those nearest to the candidate, so a sender that names a new topic still has to beat them. */
async function baselineFor(
  services: Uses<'store' | 'view'>,
  { packet, project }: Lesson,
  target: string | undefined,
): Promise<ExperiencePacket[]> {
  const texts: string[] = []
  visitStrings(packet.content, (text, _, isKey) => isKey || texts.push(text))
  const nearest = (await nearestLessons(services, texts.join('\n'), project, 5))
    .map(({ lesson }) => lesson)
    .reverse()
  const ofTopic = await newestLessons(services, { target, project })
  const others = nearest.filter(({ delta_id }) => !ofTopic.some((lesson) => lesson.delta_id === delta_id))
  return [...others, ...ofTopic].map((lesson) => lesson.packet)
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
