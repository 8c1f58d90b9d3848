import { type AbsorptionResult, formatJson } from '@a2a/core'
import type { Sql } from '../sql.ts'

type Link = { delta_id: string; peer: string }

/** How far a lesson has come, and how far its author lets it go. */
export type Journey = {
  /** The author's signed envelope. Without one, whoever passes the lesson on signs it as its author. */
  envelope?: string
  /** Counting the hop over this link. */
  hops: number
  hop_limit: number
}

/** A peer from which a lesson came. */
export type Route = Link & Journey

/** A peer to which a lesson goes. */
export type Share = Link &
  Journey & {
    /** `unwanted`: the peer's profile, or ours, rules it out for now. */
    state: 'offered' | 'unwanted'
    /** True if the operator asked for it, and no rule. */
    is_explicit: boolean
    verdict?: {
      status: AbsorptionResult['status']
      said: string
      at: string
      /** Orders the peer's results, which may arrive in any order. */
      revision: number
    }
  }

export type LinkReader<Row> = {
  get(deltaId: string, peer: string): Promise<Row | undefined>
  /** By peer. */
  ofLesson(deltaId: string): Promise<Row[]>
}

export type LinkTable<Row> = LinkReader<Row> & { put(row: Row): Promise<void> }

export function linkTable<Row extends Link>(sql: Sql, table: 'routes' | 'shares'): LinkTable<Row> {
  return {
    async get(deltaId, peer) {
      const row = await sql.get<{ record: string }>(
        `SELECT record FROM ${table} WHERE delta_id = ? AND peer = ?`,
        deltaId,
        peer,
      )
      return row && JSON.parse(row.record)
    },

    async ofLesson(deltaId) {
      const rows = await sql.all<{ record: string }>(
        `SELECT record FROM ${table} WHERE delta_id = ? ORDER BY peer`,
        deltaId,
      )
      return rows.map(({ record }) => JSON.parse(record))
    },

    async put(row) {
      await sql.run(
        `INSERT INTO ${table} (delta_id, peer, record) VALUES (?, ?, ?)
         ON CONFLICT (delta_id, peer) DO UPDATE SET record = excluded.record`,
        row.delta_id,
        row.peer,
        formatJson(row),
      )
    },
  }
}
