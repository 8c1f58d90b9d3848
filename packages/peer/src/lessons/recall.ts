import type { Lesson, Readers } from '@a2a/absorption-store'
import { wrapAllUntrusted } from '@a2a/core'

export type RecallOptions = {
  /** Only lessons with this `absorption.target`. */
  target?: string
  /** The newest so many. Default 20. */
  limit?: number
}

export type Recollection = {
  /** Oldest first, so that where two disagree the later has the last word. */
  lessons: Lesson[]
  /** The lessons in the untrusted wrapper, for a user or tool message. Empty if there are none. */
  context: string
}

/** Only active lessons reach an agent, and that is decided here, when reading. */
export async function recall(
  store: Readers,
  { target, limit = 20 }: RecallOptions = {},
): Promise<Recollection> {
  const lessons = (await store.lessons.list({ status: 'active', target }, limit)).reverse()
  return { lessons, context: wrapAllUntrusted(lessons.map(({ packet }) => packet)) }
}
