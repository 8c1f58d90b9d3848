import { type AuditRecord, makesPromise } from '@a2a/audit'
import { type Sql, where } from '../sql/sql.ts'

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

export type KeptRecordReader = {
  list(filter: KeptRecordFilter): Promise<KeptRecord[]>
  /** Lists the promises that have not been settled, oldest first. */
  unsettledPromises(filter: Pick<KeptRecordFilter, 'from' | 'afterSeq' | 'limit'>): Promise<KeptRecord[]>
  /** Returns the record that the issuer signed for this place in its log, if we hold it. */
  at(place: { issuer: string; epoch: string; seq: number }): Promise<string | undefined>
}

export type KeptRecordTable = KeptRecordReader & {
  /** Returns false if the record is stored already. */
  keep(from: string, record: AuditRecord): Promise<boolean>
  /** Notes that a promise was kept. */
  settle(seq: number): Promise<void>
}

const select = 'SELECT seq, source AS "from", record FROM kept_records'

export function keptRecordTable(sql: Sql): KeptRecordTable {
  return {
    list({ from, workflow, outcome, commitment, afterSeq, first, limit }) {
      const { clause, values } = where(
        ['source = ?', from],
        ['workflow = ?', workflow],
        ['outcome = ?', outcome],
        ['commitment = ?', commitment],
        ['seq > ?', afterSeq],
      )
      return sql.all(
        `${select} ${clause} ORDER BY seq ${first === 'newest' ? 'DESC' : 'ASC'} LIMIT ?`,
        ...values,
        limit,
      )
    },

    unsettledPromises({ from, afterSeq = 0, limit }) {
      const { clause, values } = where(['source = ?', from], ['seq > ?', afterSeq])
      return sql.all(`${select} ${clause} AND is_promise = 1 ORDER BY seq LIMIT ?`, ...values, limit)
    },

    async settle(seq) {
      await sql.run('UPDATE kept_records SET is_promise = 0 WHERE seq = ?', seq)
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
        Number(makesPromise(claims)),
        jws,
      )
      return added > 0
    },
  }
}
