import type { HopBudget } from '@a2a/absorption-store'
import type { ReadContext, WriteContext } from '../../context/services.ts'
import { chosenHopLimit } from '../../model/lessons/envelope.ts'
import { markedHopLimit } from '../../model/lessons/export-marks.ts'
import type { Lesson } from '../../model/lessons/lesson.ts'

/** Returns the first hop of a lesson whose envelope is ours to sign. */
export async function ownHopBudget(view: ReadContext, lesson: Lesson): Promise<HopBudget> {
  const { hopLimit } = view.settings.sharing
  const byDefault = Math.min(hopLimit, markedHopLimit(lesson.packet) ?? hopLimit)
  return { hops: 1, hop_limit: (await chosenHopLimit(view, lesson)) ?? byDefault }
}

/**
 * Sets the limit of each later envelope of a lesson that has been offered, and narrows those that are queued.
 * It names the peers that may hold a wider one, which cannot be called back.
 */
export async function chooseHopLimit(
  { tx }: WriteContext,
  { delta_id }: Lesson,
  limit: number,
): Promise<string[]> {
  const shares = await tx.shares.ofLesson(delta_id)
  for (const share of shares)
    await tx.shares.put({ ...share, chosen_hop_limit: limit, hop_limit: Math.min(share.hop_limit, limit) })
  return shares.filter(({ sent }) => sent !== undefined && sent.hop_limit > limit).map(({ peer }) => peer)
}
