import { canonicalJson, type ExperiencePacket, parseJson } from '@a2a/core'
import type { EventWriter } from '../audit/events.ts'
import type { AuditInfo } from '../model/audit-info.ts'
import type { LessonRow } from '../model/lesson.ts'
import type { Sql } from '../sql/sql.ts'
import type { TallyWriter } from './tallies.ts'
import { forgetSignatures } from './usage.ts'

/** A row can be a megabyte, and every other writer waits. */
const purgedAtOnce = 32

/** Removes old rejected content. The digests, status and reason stay, so a resend gets the same answer and a bar still holds. */
export async function purgeLessons(
  { sql, events, tallies }: { sql: Sql; events: EventWriter; tallies: TallyWriter },
  beforeMs: number,
  audit: AuditInfo,
): Promise<number> {
  const rows = await sql.all<LessonRow>(
    `SELECT * FROM lessons WHERE status = 'rejected' AND purged_at IS NULL AND updated_at < ?
     ORDER BY updated_at LIMIT ${purgedAtOnce}`,
    beforeMs,
  )
  for (const row of rows) {
    await removeContent({ sql, tallies }, row, audit.atMs)
    await events.append({ ...audit, kind: 'purged', deltaId: row.delta_id })
  }
  return rows.length
}

export const withoutContent = ({ id, type, absorption }: ExperiencePacket): ExperiencePacket => ({
  id,
  type,
  content: {},
  absorption: { method: absorption.method },
})

export async function removeContent(
  { sql, tallies }: { sql: Sql; tallies: TallyWriter },
  { delta_id, content_digest, sender, status, size_bytes, packet }: LessonRow,
  atMs: number,
): Promise<void> {
  const remainder = canonicalJson(withoutContent(parseJson(packet) as ExperiencePacket))
  const size = Buffer.byteLength(remainder)
  await sql.run(
    'UPDATE lessons SET packet = ?, size_bytes = ?, target = NULL, kept_details = NULL, purged_at = ? WHERE delta_id = ?',
    remainder,
    size,
    atMs,
    delta_id,
  )
  await forgetSignatures(sql, { delta_id, content_digest })
  tallies.count({ sender, status, lessons: 0, size_bytes: size - size_bytes })
}
