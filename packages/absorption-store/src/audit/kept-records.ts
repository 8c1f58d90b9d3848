import { type AuditRecord, makesPromise } from '@a2a/audit'
import { insertRow, selectValue } from '../sql/rows.ts'
import { type Sql, type SqlValue, where } from '../sql/sql.ts'

/** A kept record is another peer's signed record of what it decided about a request of ours. */
export type KeptRecord = {
  seq: number
  /** This is the peer's name here, or else the address that we called. */
  from: string
  record: string
}

export type KeptRecordFilter = {
  from?: string
  workflow?: string
  outcome?: string
  commitment?: string
  afterSeq?: number
  /** The default is `oldest`. */
  first?: 'newest' | 'oldest'
  limit: number
}

export function keptRecordTable(sql: Sql) {
  const select = (rest: string, ...values: SqlValue[]) =>
    sql.all<KeptRecord>(`SELECT seq, source AS "from", record FROM kept_records ${rest}`, ...values)

  return {
    list({ from, workflow, outcome, commitment, afterSeq, first, limit }: KeptRecordFilter) {
      const { clause, values } = where(
        ['source = ?', from],
        ['workflow = ?', workflow],
        ['outcome = ?', outcome],
        ['commitment = ?', commitment],
        ['seq > ?', afterSeq],
      )
      const order = first === 'newest' ? 'DESC' : 'ASC'
      return select(`${clause} ORDER BY seq ${order} LIMIT ?`, ...values, limit)
    },

    /** Lists the promises that have not been settled, oldest first. */
    unsettledPromises({ from, afterSeq = 0, limit }: Pick<KeptRecordFilter, 'from' | 'afterSeq' | 'limit'>) {
      const { clause, values } = where(['source = ?', from], ['seq > ?', afterSeq])
      return select(`${clause} AND is_promise = 1 ORDER BY seq LIMIT ?`, ...values, limit)
    },

    /** Notes that a promise was kept. */
    async settle(seq: number) {
      await sql.run('UPDATE kept_records SET is_promise = 0 WHERE seq = ?', seq)
    },

    /** Returns the record that the issuer signed for this place in its log, if we hold it. */
    at({ issuer, epoch, seq }: { issuer: string; epoch: string; seq: number }) {
      const query =
        'SELECT record FROM kept_records WHERE issuer = ? AND epoch = ? AND place = ? ORDER BY seq'
      return selectValue(sql, query, issuer, epoch, seq)
    },

    /** Returns false if the record is stored already. */
    keep(from: string, { jws, hash, claims }: AuditRecord) {
      const { issuer, epoch, seq: place, outcome, authority, commitment } = claims
      const about = { outcome, workflow: authority?.workflow, commitment: commitment?.id }
      const is_promise = Number(makesPromise(claims))
      const row = { hash, source: from, issuer, epoch, place, ...about, is_promise, record: jws }
      return insertRow(sql, 'kept_records', row, 'ON CONFLICT DO NOTHING')
    },
  }
}
