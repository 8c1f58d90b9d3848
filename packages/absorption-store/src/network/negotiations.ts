import type { NegotiationMessage } from '@a2a/core'
import { type Negotiation, nextTickAt, type PacketSlot, retainedUntil } from '@a2a/negotiation'
import type { EventWriter } from '../audit/events.ts'
import type { Cause } from '../model/cause.ts'
import { fixedSizeKey, type Sql, type SqlValue, where } from '../sql/sql.ts'

/** A nested packet came inside an offer. */
export type NestedPacket = {
  slot: PacketSlot
  id: string
  /** The packet is stored here as this lesson. */
  delta_id?: string
  /** This says why the packet was not stored. */
  refusal?: string
}

export type StoredNegotiation = {
  /** This peer chose this id. `state.id`, by contrast, may be any text of the other peer's. */
  id: string
  state: Negotiation
  /** This is true while an offer awaits a decision and the policy has not been asked yet. */
  is_policy_due: boolean
  packets: NestedPacket[]
  /** Our latest offer or accept is kept, without its packets, in case the peer refuses it. */
  last_move?: NegotiationMessage
}

export type NegotiationReader = {
  get(id: string): Promise<StoredNegotiation | undefined>
  find(peer: string, key: string): Promise<StoredNegotiation | undefined>
  /** Lists negotiations, newest first. */
  list(filter?: { peer?: string; limit?: number }): Promise<StoredNegotiation[]>
  /** Counts a peer's negotiations. The live ones await our decision or are agreed, and have time left. */
  tally(peer: string, nowMs: number): Promise<{ stored: number; live: number }>
  /** Returns the ids of the negotiations that need a tick, or can be forgotten. */
  overdue(nowMs: number): Promise<string[]>
  /** Returns the ids of the negotiations that the policy has yet to be asked about. */
  awaitingPolicy(): Promise<string[]>
}

/** Each method appends its own event. */
export type NegotiationWriter = NegotiationReader & {
  /** `on` names what brought the change about. */
  put(negotiation: StoredNegotiation, cause: Cause & { on: string }): Promise<void>
  forget(negotiation: StoredNegotiation, cause: Cause): Promise<void>
}

export function negotiationReader(sql: Sql): NegotiationReader {
  const select = async (rest: string, ...values: SqlValue[]): Promise<StoredNegotiation[]> =>
    (await sql.all<{ record: string }>(`SELECT record FROM negotiations ${rest}`, ...values)).map(
      ({ record }) => JSON.parse(record),
    )
  const ids = async (condition: string, ...values: SqlValue[]): Promise<string[]> =>
    (await sql.all<{ id: string }>(`SELECT id FROM negotiations WHERE ${condition}`, ...values)).map(
      ({ id }) => id,
    )

  return {
    get: async (id) => (await select('WHERE id = ?', id))[0],
    find: async (peer, key) => (await select('WHERE peer = ? AND key = ?', peer, fixedSizeKey(key)))[0],

    list({ peer, limit = Number.MAX_SAFE_INTEGER } = {}) {
      const { clause, values } = where(['peer = ?', peer])
      return select(`${clause} ORDER BY seq DESC LIMIT ?`, ...values, limit)
    },

    async tally(peer, nowMs) {
      const query = `SELECT count(*) AS stored,
        count(CASE WHEN phase IN ('deciding', 'agreed') AND tick_at > ? THEN 1 END) AS live
        FROM negotiations WHERE peer = ?`
      return (await sql.get(query, nowMs, peer)) ?? { stored: 0, live: 0 }
    },

    overdue: (nowMs) => ids('tick_at <= ? OR forget_at <= ?', nowMs, nowMs),
    awaitingPolicy: () => ids('is_policy_due = 1'),
  }
}

export function negotiationWriter(sql: Sql, events: EventWriter): NegotiationWriter {
  const wholeMs = (ms: number | undefined) => (ms === undefined ? null : Math.ceil(ms))

  return {
    ...negotiationReader(sql),

    async put(negotiation, { on, ...cause }) {
      const { id, state, is_policy_due } = negotiation
      const { peer, phase, reason } = state
      await sql.run(
        `INSERT INTO negotiations (id, peer, key, phase, is_policy_due, tick_at, forget_at, record)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?)
         ON CONFLICT (id) DO UPDATE SET phase = excluded.phase, is_policy_due = excluded.is_policy_due,
           tick_at = excluded.tick_at, forget_at = excluded.forget_at, record = excluded.record`,
        id,
        peer,
        fixedSizeKey(state.id),
        phase,
        Number(is_policy_due),
        wholeMs(nextTickAt(state)),
        wholeMs(retainedUntil(state)),
        JSON.stringify(negotiation),
      )
      const detail = { peer, negotiation: id, on, phase, reason }
      await events.append({ ...cause, kind: 'negotiation_changed', detail })
    },

    async forget({ id, state: { peer } }, cause) {
      await sql.run('DELETE FROM negotiations WHERE id = ?', id)
      await events.append({ ...cause, kind: 'negotiation_forgotten', detail: { peer, negotiation: id } })
    },
  }
}
