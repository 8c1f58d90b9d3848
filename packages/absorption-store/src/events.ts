import { formatJson, type JsonObject } from '@a2a/core'
import { isoTime, type Sql, where } from './sql.ts'

/** Who made a change, and when. */
export type Cause = { actor: string; atMs: number }

export type NewEvent = Cause & {
  /** For a change of a lesson's status, the new status. */
  kind: string
  deltaId?: string
  detail?: { [key: string]: JsonObject[string] | undefined }
}

export type StoredEvent = {
  seq: number
  at: string
  kind: string
  actor: string
  delta_id: string | null
  detail: JsonObject
}

export type EventFilter = { deltaId?: string; afterSeq?: number; limit?: number }

export type EventReader = {
  /** Oldest first. */
  list(filter?: EventFilter): Promise<StoredEvent[]>
  /** The events after which a lesson may be due to more peers: it became active, or came by another route. */
  offers(afterSeq: number, limit: number): Promise<{ seq: number; delta_id: string }[]>
  /** The seq of a lesson's latest event, or 0. */
  latestSeq(deltaId: string): Promise<number>
}

export type EventWriter = EventReader & { append(event: NewEvent): Promise<void> }

type Row = Omit<StoredEvent, 'at' | 'detail'> & { at: number; detail: string }

export function eventTable(sql: Sql): EventWriter {
  return {
    async list({ deltaId, afterSeq, limit = Number.MAX_SAFE_INTEGER } = {}) {
      const { clause, values } = where(['delta_id = ?', deltaId], ['seq > ?', afterSeq])
      const rows = await sql.all<Row>(`SELECT * FROM events ${clause} ORDER BY seq LIMIT ?`, ...values, limit)
      return rows.map((row) => ({ ...row, at: isoTime(row.at), detail: JSON.parse(row.detail) }))
    },

    offers: (afterSeq, limit) =>
      sql.all(
        "SELECT seq, delta_id FROM events WHERE kind IN ('active', 'route_added') AND seq > ? ORDER BY seq LIMIT ?",
        afterSeq,
        limit,
      ),

    latestSeq: async (deltaId) =>
      (
        await sql.get<{ seq: number | null }>(
          'SELECT max(seq) AS seq FROM events WHERE delta_id = ?',
          deltaId,
        )
      )?.seq ?? 0,

    async append({ atMs, kind, actor, deltaId, detail = {} }) {
      await sql.run(
        'INSERT INTO events (at, kind, actor, delta_id, detail) VALUES (?, ?, ?, ?, ?)',
        atMs,
        kind,
        actor,
        deltaId ?? null,
        formatJson(detail),
      )
    },
  }
}
