import { randomInt } from 'node:crypto'
import type { Standing } from '@a2a/absorption-store'
import { A2AError, checkContent, reasonFor } from '@a2a/core'
import { hourMs } from '../durations.ts'
import { findLesson } from '../lessons/lookup.ts'
import { whyNeverUsed } from '../lessons/policy.ts'
import { isolatedBecause } from '../lessons/result.ts'
import { demandContent, demandUndecided, findUnchanged, type Precondition } from '../lessons/review.ts'
import type { Lesson } from '../lessons/staleness.ts'
import { setStanding } from '../lessons/standing.ts'
import { actors, type Change, change, type Parts } from '../parts.ts'

/** The earliest time at which one more trial keeps its sender within the ration. */
export async function nextTrialSlot({ tx, settings, cause }: Change): Promise<number> {
  const ration = settings.limits.trialsPerSenderPerHour
  const earlier = Number.isFinite(ration) ? await tx.trials.nthLatestMs(cause.actor, ration) : undefined
  return earlier === undefined ? cause.atMs : Math.max(cause.atMs, earlier + hourMs)
}

export function awaitingTrial(slotMs: number, nowMs: number): Standing {
  return isolatedBecause(
    slotMs > nowMs
      ? `its sender's ration of trials is spent, so this one waits until ${new Date(slotMs).toISOString()}`
      : 'its trial has not ended yet',
  )
}

/** The receiver picks the seed, and from a source that the sender cannot predict. */
export function queueTrial(
  { tx, cause, settings }: Change,
  { delta_id, sender }: Lesson,
  scheduledAtMs: number,
): Promise<string> {
  const times = { scheduledAtMs, deadlineMs: scheduledAtMs + settings.trials.deadlineMs }
  return tx.trials.queue({ deltaId: delta_id, sender, seed: randomInt(2 ** 31), ...times }, cause)
}

/** Queues a trial at the operator's wish, outside the ration, and gives its id. One that is running is left to run. */
export async function requestTrial(request: Change, lesson: Lesson): Promise<string> {
  const { tx, cause } = request
  demandUndecided(lesson, 'tried')
  demandContent(lesson, 'tried')
  const flagged = checkContent(lesson.packet)
  const why = whyNeverUsed(lesson.packet) ?? (flagged && `only approval releases it (${reasonFor(flagged)})`)
  if (why) throw new A2AError('never_used', `${lesson.delta_id} cannot be tried: ${why}`)

  const latest = (await tx.trials.ofLesson(lesson.delta_id)).at(-1)
  if (latest?.state === 'running') return latest.id
  await setStanding(request, lesson, awaitingTrial(cause.atMs, cause.atMs))
  return queueTrial(request, lesson, cause.atMs)
}

export type TrialRequestOptions = Precondition & {
  /** With false, it is only queued, for any process on this store that has an evaluator. */
  waits?: boolean
}

export function queueOnly(parts: Parts, id: string, { ifStatus }: Precondition): Promise<Lesson> {
  return change(parts, actors.local, async (request) => {
    const lesson = await findUnchanged(request, id, ifStatus)
    await requestTrial(request, lesson)
    return findLesson(request, lesson.delta_id)
  })
}
