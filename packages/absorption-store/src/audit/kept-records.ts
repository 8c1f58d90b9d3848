import { type AuditRecord, isPromise } from '@a2a/audit'
import { type Sql, where } from '../sql.ts'

/** Another peer's record of what it decided about a request of ours. */
export type KeptRecord = {
  seq: number
  /** The peer's name here, or the address that we called. */
  from: string
  record: string
}

export type KeptFilter = {
  from?: string
  workflow?: string
  outcome?: string
  commitment?: string
  afterSeq?: number
  limit: number
}

export type KeptRecordReader = {
  /** Oldest first. */
  list(filter: KeptFilter): Promise<KeptRecord[]>
  /** The promises whose ending we do not hold, or that ended in a lapse, oldest first. */
  unkept(filter: Pick<KeptFilter, 'from' | 'afterSeq' | 'limit'>): Promise<KeptRecord[]>
  /** What its issuer signed for this place in its log, if we hold that. */
  at(place: { issuer: string; epoch: string; seq: number }): Promise<string | undefined>
}

export type KeptRecordTable = KeptRecordReader & {
  /** False if it is here already. */
  keep(from: string, record: AuditRecord): Promise<boolean>
}

const select = 'SELECT seq, source AS "from", record FROM kept_records'

export function keptRecordTable(sql: Sql): KeptRecordTable {
  return {
    list({ from, workflow, outcome, commitment, afterSeq, limit }) {
      const { clause, values } = where(
        ['source = ?', from],
        ['workflow = ?', workflow],
        ['outcome = ?', outcome],
        ['commitment = ?', commitment],
        ['seq > ?', afterSeq],
      )
      return sql.all(`${select} ${clause} ORDER BY seq LIMIT ?`, ...values, limit)
    },

    unkept({ from, afterSeq = 0, limit }) {
      const { clause, values } = where(['source = ?', from], ['seq > ?', afterSeq])
      return sql.all(
        `${select} ${clause} AND is_promise = 1 AND NOT EXISTS (
           SELECT 1 FROM kept_records AS ending
           WHERE ending.commitment = kept_records.commitment AND ending.source = kept_records.source
             AND ending.outcome IN ('completed', 'failed', 'handed_over')
         ) ORDER BY seq LIMIT ?`,
        ...values,
        limit,
      )
    },

    async at({ issuer, epoch, seq }) {
      const query =
        'SELECT record FROM kept_records WHERE issuer = ? AND epoch = ? AND place = ? ORDER BY seq'
      return (await sql.get<{ record: string }>(query, issuer, epoch, seq))?.record
    },

    async keep(from, { jws, hash, claims }) {
      const added = await sql.run(
        `INSERT INTO kept_records (hash, source, issuer, epoch, place, outcome, workflow, commitment, is_promise, record)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
        hash,
        from,
        claims.issuer,
        claims.epoch,
        claims.seq,
        claims.outcome,
        claims.authority?.workflow ?? null,
        claims.commitment?.id ?? null,
        Number(isPromise(claims)),
        jws,
      )
      return added > 0
    },
  }
}
