import type { Trial } from '@a2a/absorption-store'
import { canonicalJson, stringValuesOf } from '@a2a/core'
import { type SharedRuns, topicOf } from '@a2a/gate'
import { hourMs } from '../../context/durations.ts'
import type { ReadContext, Uses } from '../../context/services.ts'
import type { Lesson } from '../../model/lessons/lesson.ts'
import { findLesson } from '../../model/lessons/lookup.ts'
import { nearestLessons, newestLessons } from '../../model/lessons/select.ts'

/** The model or the tools behind an evaluator change with time, so runs are shared only while they are this fresh. */
const maxSharedAgeMs = hourMs
const maxTrialsConsulted = 50

/** Returns the topic's lessons and those nearest to the candidate, so a sender that names a new topic still has to beat them. */
export async function baselineFor(
  services: Uses<'store' | 'view'>,
  { packet, project }: Lesson,
  target: string | undefined,
): Promise<Lesson[]> {
  const text = stringValuesOf(packet.content).join('\n')
  const nearest = (await nearestLessons(services, text, project, 5)).map(({ lesson }) => lesson).reverse()
  const ofTopic = await newestLessons(services, { target, project })
  const others = nearest.filter(({ delta_id }) => !ofTopic.some((lesson) => lesson.delta_id === delta_id))
  return [...others, ...ofTopic]
}

/** Gives the baseline of an earlier trial, unless one of its lessons has gone out of use. */
export async function baselineOf(view: ReadContext, { baseline }: Trial): Promise<Lesson[] | undefined> {
  const lessons = baseline && (await Promise.all(baseline.map((deltaId) => findLesson(view, deltaId))))
  return lessons?.every(({ status }) => status === 'active') ? lessons : undefined
}

/** Finds the largest set of runs that other trials have lately made on the lesson's topic, with one and the same baseline. */
export async function sharedRunsFor(view: ReadContext, lesson: Lesson): Promise<SharedRuns | undefined> {
  const subjectOf = ({ packet, project }: Lesson) => canonicalJson([topicOf(packet), project ?? null])
  const groups = new Map<string, { trial: Trial; runs: Map<number, SharedRuns['runs'][number]> }>()
  for (const trial of await view.read.trials.recent(view.nowMs - maxSharedAgeMs, maxTrialsConsulted)) {
    const { report, baseline, delta_id } = trial
    // A continued trial holds older runs too.
    if (!report || trial.is_postponed || trial.attempt > 1 || report.round > 1) continue
    if (report.isScreened || delta_id === lesson.delta_id) continue
    if (subjectOf(await findLesson(view, delta_id)) !== subjectOf(lesson)) continue
    const group = groups.get(String(baseline)) ?? { trial, runs: new Map() }
    for (const { seed, taskId, without } of report.pairs)
      group.runs.set(seed, { seed, without, ...(taskId && { taskId }) })
    groups.set(String(baseline), group)
  }

  for (const { trial, runs } of [...groups.values()].sort((a, b) => b.runs.size - a.runs.size)) {
    const baseline = await baselineOf(view, trial)
    if (baseline) return { baseline: baseline.map(({ packet }) => packet), runs: [...runs.values()] }
  }
  return undefined
}
