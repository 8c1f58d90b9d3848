import { canonicalJson, type JsonObject, maxNestingDepth, parseJson } from '@a2a/core'
import { type Sql, where } from '../sql/sql.ts'

/** A `return` sends a lesson back to its author, who may have lost it. */
export type OutboxKind =
  | 'share'
  | 'return'
  | 'result'
  | 'retraction'
  | 'warning'
  | 'reinstatement'
  | 'message'
  | 'grant'
  | 'revocation'

export type NewOutboxItem = {
  peer: string
  kind: OutboxKind
  /** The subject says what the item is about, such as a `delta_id`. A peer has at most one item of a kind for a subject. */
  subject: string
  /** An item has no body if its message is built as it leaves, from the subject's state at that time. */
  body?: JsonObject
}

export type OutboxItem = NewOutboxItem & { seq: number; notBeforeMs: number }

export type OutboxFilter = {
  exceptKind?: OutboxKind
  /** Leaves out the items that are postponed beyond this time. */
  dueAtMs?: number
}

export type OutboxReader = {
  /** Lists a peer's items, oldest first. */
  pending(peer: string, afterSeq: number, limit: number, filter?: OutboxFilter): Promise<OutboxItem[]>
  count(peer: string): Promise<number>
  /** Says whether the peer has an item that is not postponed. */
  hasDue(peer: string, nowMs: number): Promise<boolean>
}

export type OutboxTable = OutboxReader & {
  /** Replaces any item of the same kind and subject under a new `seq`, so that completing the old one cannot drop the new. */
  add(item: NewOutboxItem): Promise<void>
  complete(seq: number): Promise<void>
  completeThrough(peer: string, seq: number): Promise<void>
  /** Drops the items whose subject starts with `prefix`. */
  withdraw(peer: string, kind: OutboxKind, prefix: string): Promise<void>
  postpone(seq: number, untilMs: number): Promise<void>
  /** Postpones all of a peer's items that are due, or those of one kind. */
  postponeDue(peer: string, nowMs: number, untilMs: number, kind?: OutboxKind): Promise<void>
  makeAllDue(peer: string): Promise<void>
}

type Row = Omit<OutboxItem, 'body'> & { body: string | null }

export function outboxTable(sql: Sql): OutboxTable {
  return {
    async pending(peer, afterSeq, limit, { exceptKind, dueAtMs } = {}) {
      const { clause, values } = where(
        ['peer = ?', peer],
        ['seq > ?', afterSeq],
        ['kind <> ?', exceptKind],
        ['not_before <= ?', dueAtMs],
      )
      const rows = await sql.all<Row>(
        `SELECT seq, peer, kind, subject, body, not_before AS "notBeforeMs" FROM outbox
         ${clause} ORDER BY seq LIMIT ?`,
        ...values,
        limit,
      )
      // A body wraps a message, which may itself be as deep as allowed.
      const read = (body: string) => parseJson(body, { maxDepth: maxNestingDepth + 1 }) as JsonObject
      return rows.map(({ body, ...item }) => (body === null ? item : { ...item, body: read(body) }))
    },

    count: async (peer) =>
      (await sql.get<{ items: number }>('SELECT count(*) AS items FROM outbox WHERE peer = ?', peer))
        ?.items ?? 0,

    hasDue: async (peer, nowMs) =>
      (await sql.get('SELECT 1 FROM outbox WHERE peer = ? AND not_before <= ? LIMIT 1', peer, nowMs)) !==
      undefined,

    async add({ peer, kind, subject, body }) {
      await sql.run('DELETE FROM outbox WHERE peer = ? AND kind = ? AND subject = ?', peer, kind, subject)
      const text = body === undefined ? null : canonicalJson(body)
      await sql.run(
        'INSERT INTO outbox (peer, kind, subject, body) VALUES (?, ?, ?, ?)',
        peer,
        kind,
        subject,
        text,
      )
    },

    async complete(seq) {
      await sql.run('DELETE FROM outbox WHERE seq = ?', seq)
    },

    async completeThrough(peer, seq) {
      await sql.run('DELETE FROM outbox WHERE peer = ? AND seq <= ?', peer, seq)
    },

    async withdraw(peer, kind, prefix) {
      const query = 'DELETE FROM outbox WHERE peer = ? AND kind = ? AND substr(subject, 1, length(?)) = ?'
      await sql.run(query, peer, kind, prefix, prefix)
    },

    async makeAllDue(peer) {
      await sql.run('UPDATE outbox SET not_before = 0 WHERE peer = ? AND not_before > 0', peer)
    },

    async postponeDue(peer, nowMs, untilMs, kind) {
      const { clause, values } = where(['peer = ?', peer], ['not_before <= ?', nowMs], ['kind = ?', kind])
      await sql.run(`UPDATE outbox SET not_before = ? ${clause}`, untilMs, ...values)
    },

    async postpone(seq, untilMs) {
      await sql.run('UPDATE outbox SET not_before = ? WHERE seq = ?', untilMs, seq)
    },
  }
}
