import { type AbsorptionResult, type ExperiencePacket, parseJson } from '@a2a/core'
import { isoTime } from './sql.ts'

export const lessonStatuses = [
  'isolated',
  'active',
  'rejected',
  'rolled_back',
  'expired',
  'superseded',
] as const
export type LessonStatus = (typeof lessonStatuses)[number]

/** Why a lesson is in use. What a sender claims is never among them. */
export type Evidence = 'trial' | 'review' | 'trust' | 'local'

/** How a lesson got here. `recorded` means that a model wrote it. */
export type Origin = 'received' | 'learned' | 'imported' | 'recorded'

export type Effect = NonNullable<AbsorptionResult['effect_summary']>

/** A status with what it must carry: a lesson is never active without evidence, nor out of use without a reason. */
export type Standing =
  | { status: 'active'; evidence: Evidence; effect: Effect; reason?: undefined }
  | { status: Exclude<LessonStatus, 'active'>; reason: string; effect?: Effect; evidence?: undefined }

/** A stored packet. Its keys are spelled as on the wire, because front ends print it as it is. */
export type Lesson = Standing & {
  /** The packet's id, chosen by its author. */
  id: string
  /** This peer's own name for the lesson. */
  delta_id: string
  author: string
  sender: string
  origin: Origin
  /** It is served only in this project. */
  project?: string
  /** It came as the conditional packet of an agreement, and is out of use from this time on. */
  conditional_until?: string
  created_at: string
  updated_at: string
  /** Equal for two deliveries of the same packet. */
  packet_digest: string
  /** Equal for two packets that say the same, whatever their ids. */
  content_digest: string
  packet: ExperiencePacket
}

export type LessonRow = {
  seq: number
  delta_id: string
  packet_id: string
  author: string
  sender: string
  origin: Origin
  project: string | null
  conditional_until: number | null
  status: LessonStatus
  reason: string | null
  evidence: Evidence | null
  effect: string | null
  packet_digest: string
  content_digest: string
  size_bytes: number
  created_at: number
  updated_at: number
  packet: string
}

export function toLesson(row: LessonRow): Lesson {
  return {
    id: row.packet_id,
    delta_id: row.delta_id,
    status: row.status,
    ...(row.reason !== null && { reason: row.reason }),
    ...(row.evidence !== null && { evidence: row.evidence }),
    ...(row.effect !== null && { effect: JSON.parse(row.effect) }),
    author: row.author,
    sender: row.sender,
    origin: row.origin,
    ...(row.project !== null && { project: row.project }),
    ...(row.conditional_until !== null && { conditional_until: isoTime(row.conditional_until) }),
    created_at: isoTime(row.created_at),
    updated_at: isoTime(row.updated_at),
    packet_digest: row.packet_digest,
    content_digest: row.content_digest,
    packet: parseJson(row.packet),
  } as Lesson
}
