import type { Lesson, LessonStatus } from '@a2a/absorption-store'
import { A2AError, abbreviate, isUsableString } from '@a2a/core'
import { actors, type Change, change, type Parts } from '../parts.ts'
import { findLesson } from './lookup.ts'
import { whyNeverUsed } from './policy.ts'
import { activeOn } from './result.ts'

export type ReviewOptions = {
  /** Kept in the lesson's history. Its sender can see it too. */
  reason?: string
}

export function approve(parts: Parts, id: string, { reason }: ReviewOptions = {}): Promise<Lesson> {
  return decideOn(parts, id, ['isolated', 'rejected', 'rolled_back'], 'approved', ({ tx, cause }, lesson) => {
    const why = whyNeverUsed(lesson.packet)
    if (why) throw new A2AError('never_used', `${lesson.delta_id} cannot be approved: ${why}`)
    const note = explained('approved by the operator on review, with no trial as evidence', reason)
    return tx.lessons.update(lesson.delta_id, activeOn('review', lesson.delta_id, { note }), cause)
  })
}

export function reject(parts: Parts, id: string, { reason }: ReviewOptions = {}): Promise<Lesson> {
  return decideOn(parts, id, ['isolated', 'rejected'], 'rejected', ({ tx, cause }, lesson) => {
    demandUndecided(lesson, 'rejected')
    const standing = { status: 'rejected', reason: explained('declined: by the operator', reason) } as const
    return tx.lessons.update(lesson.delta_id, standing, { ...cause, bar: true })
  })
}

export function rollback(parts: Parts, id: string, { reason }: ReviewOptions = {}): Promise<Lesson> {
  return decideOn(parts, id, ['active'], 'rolled back', ({ tx, cause }, lesson) => {
    const standing = {
      status: 'rolled_back',
      reason: explained('rolled_back: by the operator', reason),
    } as const
    return tx.lessons.update(lesson.delta_id, standing, { ...cause, bar: true })
  })
}

/** The status is checked inside the transaction, so of two operators who race, the second is told. */
function decideOn(
  parts: Parts,
  id: string,
  allowed: LessonStatus[],
  done: string,
  decide: (change: Change, lesson: Lesson) => Promise<Lesson>,
): Promise<Lesson> {
  return change(parts, actors.local, async (decision) => {
    const lesson = await findLesson(decision.tx, id)
    demandStatus(lesson, allowed, done)
    await decision.tx.trials.cancel(lesson.delta_id, decision.cause)
    return decide(decision, lesson)
  })
}

/** @throws A2AError `wrong_status` */
export function demandStatus({ id, status }: Lesson, allowed: LessonStatus[], done: string): void {
  if (allowed.includes(status)) return
  const message = `${abbreviate(id)} is ${status}; only a lesson that is ${allowed.join(' or ')} can be ${done}`
  throw new A2AError('wrong_status', message)
}

/** A failed trial is no last word, since the evaluator may have been at fault. */
export function demandUndecided(lesson: Lesson, done: string): void {
  if (!lesson.reason?.startsWith('trial_failed:')) demandStatus(lesson, ['isolated'], done)
}

const explained = (what: string, reason: string | undefined): string =>
  isUsableString(reason) ? `${what} (${abbreviate(reason.toWellFormed(), 500)})` : what
