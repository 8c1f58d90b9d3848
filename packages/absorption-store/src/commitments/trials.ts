import { formatJson } from '@a2a/core'
import type { TrialReport } from '@a2a/gate'
import type { AuditInfo } from '../model/audit-info.ts'
import {
  type Claim,
  type Commitment,
  type CommitmentRow,
  toCommitment,
  trialKind,
} from '../model/commitment.ts'
import { selectColumn, selectValue } from '../sql/rows.ts'
import type { Sql, SqlValue } from '../sql/sql.ts'
import type { CommitmentWriter, NewCommitment } from './writer.ts'

/** A trial is a commitment to try one lesson. */
export type Trial = Omit<
  Commitment,
  'kind' | 'request' | 'input' | 'grant' | 'result' | 'purged_at' | 'input_digest'
> & {
  delta_id: string
  seed: number
  report?: TrialReport
}

export type TrialReader = ReturnType<typeof trialReader>
export type TrialWriter = ReturnType<typeof trialWriter>

type NewTrial = Pick<NewCommitment, 'sender' | 'scheduledAtMs' | 'deadlineMs'> & {
  deltaId: string
  seed: number
}

type Row = CommitmentRow & { delta_id: string; seed: number; report: string | null }

const joined = 'commitments JOIN trials USING (id)'

function toTrial(row: Row): Trial {
  const { kind, request, input, grant, result, ...commitment } = toCommitment(row)
  const { delta_id, seed, report } = row
  return { ...commitment, delta_id, seed, ...(report !== null && { report: JSON.parse(report) }) }
}

export function trialReader(sql: Sql) {
  const select = async (rest: string, ...values: SqlValue[]) =>
    (await sql.all<Row>(`SELECT * FROM ${joined} ${rest}`, ...values)).map(toTrial)

  return {
    get: async (id: string) => (await select('WHERE id = ?', id))[0],

    /** Lists a lesson's trials, oldest first. */
    ofLesson: (deltaId: string) => select('WHERE delta_id = ? ORDER BY seq', deltaId),

    /** Returns when the sender's `n`th latest trial was scheduled, from 1. Trials that were cancelled unstarted do not count. */
    nthLatestMs(sender: string, n: number) {
      const query = `SELECT scheduled_at FROM ${joined} WHERE sender = ? AND (state <> 'cancelled' OR attempt > 0)
        ORDER BY scheduled_at DESC LIMIT 1 OFFSET ?`
      return selectValue<number>(sql, query, sender, n - 1)
    },

    /** Counts the sender's trials that ran to a verdict, and those of them that showed a gain. */
    async record(sender: string): Promise<{ run: number; passed: number }> {
      // A report opens with its verdict.
      const query = `SELECT count(*) AS run, count(CASE WHEN report LIKE '{"verdict":"gain"%' THEN 1 END) AS passed
        FROM ${joined} WHERE sender = ? AND report NOT LIKE '{"verdict":"no_evidence"%'`
      return (await sql.get(query, sender)) ?? { run: 0, passed: 0 }
    },

    /** Counts the sender's other trials since `sinceMs` that did not pass. Running ones count too, or a burst would escape. */
    async strikes({ id, sender }: Pick<Trial, 'id' | 'sender'>, sinceMs: number) {
      const query = `SELECT count(*) FROM ${joined}
        WHERE sender = ? AND id <> ? AND attempt > 0 AND is_cleared = 0 AND updated_at >= ?`
      return Number(await selectValue(sql, query, sender, id, sinceMs))
    },
  }
}

export function trialWriter(sql: Sql, commitments: CommitmentWriter) {
  return {
    ...trialReader(sql),

    /** Queues a trial and returns its id. */
    async queue({ seed, ...trial }: NewTrial, audit: AuditInfo) {
      const { id } = await commitments.admit({ ...trial, kind: trialKind }, audit)
      await sql.run('INSERT INTO trials (id, seed) VALUES (?, ?)', id, seed)
      return id
    },

    /** Returns false, and changes nothing, if the claim no longer holds. */
    async finish(
      claim: Claim,
      { report, isStrike }: { report?: TrialReport; isStrike: boolean },
      audit: AuditInfo,
    ) {
      const detail = { verdict: report?.verdict, cause: report?.cause }
      const state = report === undefined ? 'failed' : 'completed'
      if (!(await commitments.end(claim, { state, reason: report?.verdict ?? 'not_run', detail }, audit)))
        return false
      const update = 'UPDATE trials SET is_cleared = ?, report = ? WHERE id = ?'
      await sql.run(update, Number(!isStrike), report ? formatJson(report) : null, claim.id)
      return true
    },

    /** Ends the lesson's queued or running trial, if it has one. */
    async cancel(deltaId: string, audit: AuditInfo) {
      const query = 'SELECT id FROM commitments WHERE delta_id = ? AND claimable_at IS NOT NULL'
      for (const id of await selectColumn(sql, query, deltaId))
        await commitments.end({ id }, { state: 'cancelled', reason: 'decided_without_trial' }, audit)
    },
  }
}
