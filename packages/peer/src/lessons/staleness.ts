import type { Lesson as StoredLesson } from '@a2a/absorption-store'
import { judgeExpiry } from '@a2a/core'
import type { View } from '../parts.ts'

/** A lesson as it stands now. */
export type Lesson = StoredLesson & {
  /** The conditions in its `expiry` that cannot be evaluated here. It may be stale without our knowing. */
  unevaluable_expiry?: string[]
}

/** Expiry is not stored: a lesson for one version of a tool is good again when that version comes back. */
export function asOfNow({ settings, nowMs }: View, lesson: StoredLesson): Lesson {
  const { packet, status, created_at } = lesson
  if (packet.expiry === undefined || (status !== 'active' && status !== 'isolated')) return lesson

  const { expired, unevaluable } = judgeExpiry(packet.expiry, {
    nowMs,
    receivedAtMs: Date.parse(created_at),
    isWaiting: status === 'isolated',
    toolVersions: settings.toolVersions,
  })
  if (expired === undefined)
    return unevaluable.length === 0 ? lesson : { ...lesson, unevaluable_expiry: unevaluable }
  const { evidence, effect, ...rest } = lesson
  return { ...rest, status: 'expired', reason: `expired: ${expired}` }
}
