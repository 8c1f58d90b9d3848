import { parseJson } from '@a2a/core'
import { digestOf } from '@a2a/crypto'
import type { EventWriter } from '../audit/events.ts'
import type { AuditInfo } from '../model/audit-info.ts'
import type { Sql } from '../sql/sql.ts'

/** A job's input can be a megabyte, and every other writer waits for the purge. */
const purgedAtOnce = 32

/** Removes the input and result of a few old jobs. The input's digest stays, so the same request still finds its job. */
export async function purgeJobs(
  sql: Sql,
  events: EventWriter,
  beforeMs: number,
  audit: AuditInfo,
): Promise<number> {
  const rows = await sql.all<{ id: string; input: string }>(
    `SELECT id, input FROM commitments WHERE input IS NOT NULL AND claimable_at IS NULL AND updated_at < ?
     ORDER BY updated_at LIMIT ${purgedAtOnce}`,
    beforeMs,
  )
  for (const { id, input } of rows) {
    const subject = digestOf(parseJson(input))
    const update =
      'UPDATE commitments SET input = NULL, result = NULL, input_digest = ?, purged_at = ? WHERE id = ?'
    await sql.run(update, subject, audit.atMs, id)
    // It names no commitment, since a promise has one ending and nothing after it.
    await events.append({ ...audit, kind: 'purged', detail: { job: id }, decision: { subject } })
  }
  return rows.length
}
