import type { Lesson, LessonFilter, Readers, StoredEvent, Trial } from '@a2a/absorption-store'
import { A2AError, abbreviate } from '@a2a/core'
import { activeCopies } from './policy.ts'

const maxChoicesListed = 20
const pageSize = 200

export type ListOptions = LessonFilter & { limit?: number }
export type LessonDetail = Lesson & {
  history: StoredEvent[]
  trials: Trial[]
  /** The `delta_id`s of other active lessons that say the same. A rollback leaves them in use. */
  active_copies: string[]
}

/**
 * Finds a lesson by its `delta_id` or its packet's id.
 *
 * @throws A2AError `lesson_not_found`, or `ambiguous_id` with the choices.
 */
export async function findLesson({ lessons }: Readers, id: string): Promise<Lesson> {
  // The delta_id wins, so that a sender cannot shadow another lesson by choosing it as a packet id.
  const exact = await lessons.get(id)
  if (exact) return exact

  const [first, ...others] = await lessons.withPacketId(id, maxChoicesListed)
  if (first === undefined) throw new A2AError('lesson_not_found', `no lesson has the id ${abbreviate(id)}`)
  if (others.length === 0) return first
  const choices = [first, ...others].map(
    ({ delta_id, status, author }) => `${delta_id} (${status}, by ${author})`,
  )
  throw new A2AError(
    'ambiguous_id',
    `several lessons have the id ${abbreviate(id)}; use one of ${choices.join(', ')}`,
  )
}

export async function showLesson(store: Readers, id: string): Promise<LessonDetail> {
  const lesson = await findLesson(store, id)
  return {
    ...lesson,
    history: await store.events.list({ deltaId: lesson.delta_id }),
    trials: await store.trials.ofLesson(lesson.delta_id),
    active_copies: await activeCopies(store, lesson),
  }
}

/** Reads page by page, so that memory does not grow with the store. */
export async function* eachLesson({ lessons }: Readers, options: ListOptions = {}): AsyncGenerator<Lesson> {
  let { after, limit: remaining = Number.POSITIVE_INFINITY } = options
  while (remaining > 0) {
    const page = await lessons.list({ ...options, after }, Math.min(remaining, pageSize))
    yield* page
    if (page.length < pageSize) return
    remaining -= page.length
    after = page.at(-1)?.delta_id
  }
}
