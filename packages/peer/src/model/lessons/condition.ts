import type { WriteContext } from '../../context/services.ts'
import { agreementEnded, type Lesson } from './lesson.ts'
import { inactiveState } from './result.ts'
import { setStatus } from './status.ts'

/**
 * Rolls back the conditional lesson of an agreement that has ended, unless another agreement holds it here. It bars
 * nothing, since the lesson did no wrong and its author may offer it again.
 */
export async function endConditionalLesson(write: WriteContext, deltaId: string): Promise<void> {
  const { tx, audit, nowMs } = write
  const lesson = await tx.lessons.get(deltaId)
  if (lesson?.conditional_until === undefined) return
  const last = (await tx.agreements.live(nowMs, { deltaId })).at(-1)
  const plannedMs = Date.parse(lesson.conditional_until)
  const untilMs = last?.endsAt ?? Math.min(plannedMs, nowMs)
  if (untilMs !== plannedMs) await tx.lessons.setCondition(deltaId, untilMs, audit)
  if (!last && (lesson.status === 'active' || lesson.status === 'isolated'))
    await setStatus(write, lesson, inactiveState('rolled_back', 'agreement_ended', agreementEnded))
}

/** Extends a conditional lesson that has come again under another agreement, or with `undefined` for good. */
export async function extendConditionalLesson(
  { tx, audit }: WriteContext,
  { delta_id, conditional_until = '' }: Lesson,
  untilMs: number | undefined,
): Promise<void> {
  if (untilMs === undefined || untilMs > Date.parse(conditional_until))
    await tx.lessons.setCondition(delta_id, untilMs, audit)
}
