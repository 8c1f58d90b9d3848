import { type Commitment, type CommitmentRow, toCommitment } from '../model/commitment.ts'
import { selectValue } from '../sql/rows.ts'
import { placeholders, type Sql, type SqlValue, where } from '../sql/sql.ts'

export type CommitmentFilter = { sender?: string; state?: Commitment['state']; after?: string }

export type CommitmentReader = ReturnType<typeof commitmentReader>

export const claimableCondition = (kinds: readonly string[]): string =>
  `kind IN (${placeholders(kinds)}) AND claimable_at <= ? AND deadline > ?`

export function commitmentReader(sql: Sql) {
  const select = async (rest: string, ...values: SqlValue[]) =>
    (await sql.all<CommitmentRow>(`SELECT * FROM commitments ${rest}`, ...values)).map(toCommitment)

  return {
    get: async (id: string) => (await select('WHERE id = ?', id))[0],

    /** Finds the commitment that a sender asked for under this key, so that asking again admits nothing new. */
    withKey: async (sender: string, key: string) =>
      (await select('WHERE sender = ? AND request_key = ?', sender, key))[0],

    /** Lists commitments, newest first. */
    list({ sender, state, after }: CommitmentFilter, limit: number) {
      const { clause, values } = where(
        ['sender = ?', sender],
        ['state = ?', state],
        ['seq < (SELECT seq FROM commitments WHERE id = ?)', after],
      )
      return select(`${clause} ORDER BY seq DESC LIMIT ?`, ...values, limit)
    },

    async countOpenJobs(sender: string) {
      const query =
        'SELECT count(*) FROM commitments WHERE sender = ? AND claimable_at IS NOT NULL AND delta_id IS NULL'
      return Number(await selectValue(sql, query, sender))
    },

    /** Says whether a commitment of one of these kinds is due, or has a lease that ran out. */
    async anyClaimable(kinds: readonly string[], nowMs: number) {
      const query = `SELECT 1 FROM commitments WHERE ${claimableCondition(kinds)} LIMIT 1`
      return (await sql.get(query, ...kinds, nowMs, nowMs)) !== undefined
    },

    /** Lists the commitments that are still open at their deadline. */
    overdue: (nowMs: number, limit: number) =>
      select('WHERE claimable_at IS NOT NULL AND deadline <= ? ORDER BY deadline LIMIT ?', nowMs, limit),
  }
}
