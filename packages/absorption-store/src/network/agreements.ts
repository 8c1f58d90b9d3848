import { sha256 } from '@a2a/audit'
import type { Agreement } from '@a2a/negotiation'
import type { EventWriter } from '../audit/events.ts'
import type { AuditInfo } from '../model/audit-info.ts'
import { insertRow } from '../sql/rows.ts'
import { isoTime, type Sql, where } from '../sql/sql.ts'

/** An agreement is stored apart from its negotiation, and only until it ends, because each new packet of its peer reads it. */
export type StoredAgreement = Agreement & {
  /** This is also the `id` of the stored negotiation. */
  id: string
  peer: string
  /** The agreement's conditional packet became this lesson. */
  deltaId?: string
}

export type AgreementReader = ReturnType<typeof agreementReader>
export type AgreementWriter = ReturnType<typeof agreementWriter>

type Row = { record: string; delta_id: string | null }

const toAgreement = ({ record, delta_id }: Row): StoredAgreement => ({
  ...JSON.parse(record),
  ...(delta_id !== null && { deltaId: delta_id }),
})

export function agreementReader(sql: Sql) {
  return {
    /** Lists the agreements whose time is not up, soonest to end first. It does not rely on a tick having ended the others. */
    async live(nowMs: number, { peer, deltaId }: { peer?: string; deltaId?: string } = {}) {
      const { clause, values } = where(['ends_at > ?', nowMs], ['peer = ?', peer], ['delta_id = ?', deltaId])
      const query = `SELECT record, delta_id FROM agreements ${clause} ORDER BY ends_at, id`
      return (await sql.all<Row>(query, ...values)).map(toAgreement)
    },
  }
}

export function agreementWriter(sql: Sql, events: EventWriter) {
  return {
    ...agreementReader(sql),

    /** Stores the agreement, and appends an event that keeps its terms for good. */
    async begin(agreement: Omit<StoredAgreement, 'deltaId'>, audit: AuditInfo) {
      const { id, peer, role, terms, endsAt } = agreement
      const record = JSON.stringify(agreement)
      await insertRow(sql, 'agreements', { id, peer, ends_at: Math.ceil(endsAt), record })
      const { target, change, scope } = terms
      const detail = { peer, negotiation: id, role, target, change, scope, ends_at: isoTime(endsAt) }
      const decision = { outcome: 'agreed', subject: sha256(id) }
      await events.append({ ...audit, kind: 'agreed', detail, concerns: peer, decision })
    },

    attach: (id: string, deltaId: string) =>
      sql.run('UPDATE agreements SET delta_id = ? WHERE id = ?', deltaId, id),

    /** Removes the agreement, appends an event that says why, and returns what it removed. */
    async end(id: string, reason: string, audit: AuditInfo) {
      const row = await sql.get<Row>('DELETE FROM agreements WHERE id = ? RETURNING record, delta_id', id)
      if (row === undefined) return undefined
      const agreement = toAgreement(row)
      const detail = { peer: agreement.peer, negotiation: id, reason }
      const decision = { outcome: 'lapsed', reason: 'agreement_ended', subject: sha256(id) }
      await events.append({ ...audit, kind: 'agreement_ended', detail, concerns: agreement.peer, decision })
      return agreement
    },
  }
}
