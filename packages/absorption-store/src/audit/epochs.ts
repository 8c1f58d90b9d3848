import { type Decision, type Head, headAfter, newEpoch, openMerkleTree, readRecord } from '@a2a/audit'
import { A2AError } from '@a2a/core'
import type { Sql } from '../sql/sql.ts'
import { logStorage } from './log-storage.ts'

/** This says where the next record goes. If there is an `opening`, it has to be recorded first. */
export type LogEnd = { lastSeq: number; head: Head; opening?: Decision }

type Last = { seq: number; record: string; is_closed: number }

/** Finds the end of the log. A log that is empty, was restored, or was signed by another key gets a new epoch. */
export async function findLogEnd(sql: Sql, issuer: string): Promise<LogEnd> {
  const last = await sql.get<Last>(
    `SELECT seq, record, (SELECT is_closed FROM epochs ORDER BY first_seq DESC LIMIT 1) AS is_closed
     FROM events ORDER BY seq DESC LIMIT 1`,
  )
  if (last === undefined) return { lastSeq: 0, ...newEpoch({ reason: 'new_log' }) }

  const record = readRecord(last.record)
  if (record === undefined) throw new A2AError('store_unusable', `record ${last.seq} of the log is damaged`)
  if (record.claims.issuer !== issuer) return { lastSeq: last.seq, ...newEpoch({ reason: 'new_identity' }) }

  const head = headAfter(record)
  if (!last.is_closed) return { lastSeq: last.seq, head }
  const tree = openMerkleTree(
    logStorage(sql, () => issuer),
    head,
  )
  const previous = { ...head, root: await tree.root() }
  return { lastSeq: last.seq, ...newEpoch({ reason: 'restored', previous }) }
}

/** Call this on a log that has gone back in time, since peers may hold records under the numbers that would come next. */
export async function closeEpochs(sql: Sql): Promise<void> {
  await sql.run('UPDATE epochs SET is_closed = 1')
}
