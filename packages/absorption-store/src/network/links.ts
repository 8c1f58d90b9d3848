import { type AbsorptionResult, formatJson } from '@a2a/core'
import type { Sql } from '../sql/sql.ts'

type Link = { delta_id: string; peer: string }

/** This says how many hops a lesson has made, and how many its author allows. */
export type HopBudget = {
  /** The author signed this envelope. Without one, whoever passes the lesson on signs it as its author. */
  envelope?: string
  /** The count includes the hop over this link. */
  hops: number
  hop_limit: number
}

/** A route records that a lesson came from a peer. */
export type Route = Link & HopBudget

/** A verdict is a peer's answer to a lesson that we shared. */
export type ShareVerdict = {
  status: AbsorptionResult['status']
  said: string
  at: string
  /** @internal Orders the peer's results, which may arrive in any order. */
  revision: number
  /** This is true after a refusal that we will retry. */
  is_waiting?: boolean
  /** @internal This is true if the peer holds another packet under the lesson's id. */
  is_id_conflict?: boolean
}

/** A share records that a lesson goes to a peer. */
export type Share = Link &
  HopBudget & {
    /** `unwanted` means that the peer's profile, or ours, rules the lesson out for now. */
    state: 'offered' | 'unwanted'
    /** This is true if the operator shared the lesson, and false if a rule did. */
    is_explicit: boolean
    /** The operator last gave this limit for the lesson. All the shares that existed at that time have it. */
    chosen_hop_limit?: number
    /** Once the lesson may have left, this holds the highest hop limit sent, and whether it has gone only inside offers. */
    sent?: { hop_limit: number; is_nested: boolean }
    /** This is true once the lesson was found harmful, even if the peer could not be told, and false once that is taken back. */
    is_warned?: boolean
    /** This is true if the warning rests on reports of harm, and not on an operator's finding. */
    is_warned_by_feedback?: boolean
    verdict?: ShareVerdict
  }

export type LinkReader<Row> = {
  get(deltaId: string, peer: string): Promise<Row | undefined>
  /** Lists a lesson's links, ordered by peer. */
  ofLesson(deltaId: string): Promise<Row[]>
  /** Lists a peer's links by `delta_id`, starting after `afterDeltaId`. No index serves this, so use it only for rare work. */
  ofPeer(peer: string, afterDeltaId: string, limit: number): Promise<Row[]>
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

    async ofPeer(peer, afterDeltaId, limit) {
      const rows = await sql.all<{ record: string }>(
        `SELECT record FROM ${table} WHERE peer = ? AND delta_id > ? ORDER BY delta_id LIMIT ?`,
        peer,
        afterDeltaId,
        limit,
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
