import type { EventWriter } from '../audit/events.ts'
import type { AuditInfo } from '../model/audit-info.ts'
import type { Lesson } from '../model/lesson.ts'
import { insertRow, selectColumn } from '../sql/rows.ts'
import { isoTime, type Sql, where } from '../sql/sql.ts'

export type FeedbackOutcome = 'helped' | 'harmed'

/** Counts the reporters who gave each outcome. */
export type FeedbackCounts = Record<FeedbackOutcome, number>

/** This says how often, and when, a lesson was handed to an agent. */
export type ServingStats = { times: number; first_at: string; last_at: string }

type LessonContent = Pick<Lesson, 'delta_id' | 'content_digest'>

export function usageReader(sql: Sql) {
  return {
    async feedback(deltaId: string, exceptReporter?: string): Promise<FeedbackCounts> {
      const { clause, values } = where(['delta_id = ?', deltaId], ['reporter <> ?', exceptReporter])
      const query = `SELECT outcome, count(*) AS reporters FROM feedback ${clause} GROUP BY outcome`
      const counts = { helped: 0, harmed: 0 }
      for (const row of await sql.all<{ outcome: FeedbackOutcome; reporters: number }>(query, ...values))
        counts[row.outcome] = row.reporters
      return counts
    },

    /** Lists the digests of the error lines to which a content was reported not to apply. */
    inapplicableSignatures: (contentDigest: string): Promise<string[]> =>
      selectColumn(
        sql,
        'SELECT signature FROM inapplicable_signatures WHERE content_digest = ?',
        contentDigest,
      ),

    /** Gives the digest of the error line for which a content was last served, unless that was for a question. */
    async lastSignature(contentDigest: string): Promise<string | undefined> {
      const row = await sql.get<{ last_signature: string | null }>(
        `SELECT last_signature FROM lessons JOIN servings USING (delta_id)
         WHERE content_digest = ? AND status = 'active' ORDER BY last_at DESC LIMIT 1`,
        contentDigest,
      )
      return row?.last_signature ?? undefined
    },

    async servings(deltaId: string): Promise<ServingStats | undefined> {
      const query = 'SELECT times, first_at, last_at FROM servings WHERE delta_id = ? AND times > 0'
      const row = await sql.get<Record<keyof ServingStats, number>>(query, deltaId)
      return row && { times: row.times, first_at: isoTime(row.first_at), last_at: isoTime(row.last_at) }
    },
  }
}

/** A digest of an error line lets anyone test a guess at it, so it goes with the content, unless an active copy needs it. */
export async function forgetSignatures(sql: Sql, { delta_id, content_digest }: LessonContent): Promise<void> {
  await sql.run('UPDATE servings SET last_signature = NULL WHERE delta_id = ?', delta_id)
  await sql.run(
    `DELETE FROM inapplicable_signatures WHERE content_digest = ?
     AND NOT EXISTS (SELECT 1 FROM lessons WHERE content_digest = ? AND status = 'active')`,
    content_digest,
    content_digest,
  )
}

export function usageWriter(sql: Sql, events: EventWriter) {
  return {
    ...usageReader(sql),

    /** Records the outcome that `audit.actor` reports, in place of its earlier one. It returns false if nothing changed. */
    async report(deltaId: string, outcome: FeedbackOutcome, audit: AuditInfo) {
      // Format 1 has a reporter for each MCP process, and they are this home's one voice.
      if (audit.actor === 'local')
        await sql.run("DELETE FROM feedback WHERE delta_id = ? AND reporter LIKE 'mcp:%'", deltaId)
      const changed = await sql.run(
        `INSERT INTO feedback (delta_id, reporter, outcome) VALUES (?, ?, ?)
         ON CONFLICT (delta_id, reporter) DO UPDATE SET outcome = excluded.outcome WHERE feedback.outcome <> excluded.outcome`,
        deltaId,
        audit.actor,
        outcome,
      )
      if (changed > 0) await events.append({ ...audit, kind: outcome, deltaId })
      return changed > 0
    },

    /** Records whether a lesson, and every copy of it, applies to the error line with this digest. */
    async setApplies(lesson: LessonContent, signature: string, applies: boolean, audit: AuditInfo) {
      const changed = await sql.run(
        applies
          ? 'DELETE FROM inapplicable_signatures WHERE content_digest = ? AND signature = ?'
          : 'INSERT INTO inapplicable_signatures (content_digest, signature) VALUES (?, ?) ON CONFLICT DO NOTHING',
        lesson.content_digest,
        signature,
      )
      const [kind, note] = applies
        ? ['applicable', 'it helped with an error that it was kept from, and is served for that error again']
        : ['not_applicable', 'it did not apply to an error, and is no longer served for that error']
      if (changed > 0) await events.append({ ...audit, kind, deltaId: lesson.delta_id, detail: { note } })
    },

    /** Forgets a lesson's feedback, or only one reporter's. Its events stay. */
    async clearFeedback(deltaId: string, reporter?: string) {
      const { clause, values } = where(['delta_id = ?', deltaId], ['reporter = ?', reporter])
      await sql.run(`DELETE FROM feedback ${clause}`, ...values)
    },

    /**
     * Counts a serving. It appends no event, because serving changes nothing about a lesson and happens on every search.
     * `signature` is `null` if the serving was not for a failure. If it is left out, the last one stays. With `times` 0,
     * only the signature is noted.
     */
    async served(deltaId: string, atMs: number, signature?: string | null, times = 1) {
      const row = {
        delta_id: deltaId,
        times,
        first_at: atMs,
        last_at: atMs,
        last_signature: signature ?? null,
      }
      const count = `ON CONFLICT (delta_id) DO UPDATE SET times = servings.times + excluded.times,
        first_at = CASE WHEN servings.times = 0 THEN excluded.first_at ELSE servings.first_at END,
        last_at = ${times === 0 ? 'servings' : 'excluded'}.last_at,
        last_signature = ${signature === undefined ? 'servings' : 'excluded'}.last_signature`
      await insertRow(sql, 'servings', row, count)
    },
  }
}
