import { type AbsorptionResult, formatJson } from '@a2a/core'
import { selectJson, upsertRow } from '../sql/rows.ts'
import { placeholders, type Sql, type SqlValue } from '../sql/sql.ts'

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
export type Route = Link &
  HopBudget & {
    /** The peer had the lesson on probation when it last sent it, so trust in that peer is no evidence for it. */
    is_on_probation?: boolean
  }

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
    /** The share was inherited from an earlier version, which a rule had sent. */
    was_by_rule?: boolean
    /** The lesson is superseded, and goes only so that the peer can tell which version its successor replaces. */
    is_link?: boolean
    /** The operator last gave this limit for the lesson. All the shares that existed at that time have it. */
    chosen_hop_limit?: number
    /** Once the lesson may have left, this holds the highest hop limit sent, and whether it has gone only inside offers. */
    sent?: { hop_limit: number; is_nested: boolean }
    /** This is true once the lesson was found harmful, even if the peer could not be told, and false once that is taken back. */
    is_warned?: boolean
    /** This is true if the warning rests on reports of harm, and not on an operator's finding. */
    is_warned_by_feedback?: boolean
    verdict?: ShareVerdict
    /** The peer says that so many reporters, there and beyond it, found that the lesson helped or harmed. */
    feedback?: { helped: number; harmed: number }
  }

export function linkTable<Row extends Link>(sql: Sql, table: 'routes' | 'shares') {
  const select = (rest: string, ...values: SqlValue[]) =>
    selectJson<Row>(sql, `SELECT record FROM ${table} ${rest}`, ...values)

  return {
    get: async (deltaId: string, peer: string) =>
      (await select('WHERE delta_id = ? AND peer = ?', deltaId, peer))[0],

    ofLesson: (deltaId: string) => select('WHERE delta_id = ? ORDER BY peer', deltaId),

    ofLessons: (deltaIds: string[]) => select(`WHERE delta_id IN (${placeholders(deltaIds)})`, ...deltaIds),

    /** Lists a peer's links by `delta_id`, starting after `afterDeltaId`. No index serves this, so use it only for rare work. */
    ofPeer: (peer: string, afterDeltaId: string, limit: number) =>
      select('WHERE peer = ? AND delta_id > ? ORDER BY delta_id LIMIT ?', peer, afterDeltaId, limit),

    put: (row: Row) =>
      upsertRow(sql, table, { delta_id: row.delta_id, peer: row.peer }, { record: formatJson(row) }),
  }
}
