import { randomBytes } from 'node:crypto'
import type { CommitmentClaim } from '@a2a/audit'
import { A2AError, canonicalJson, type JsonValue } from '@a2a/core'
import { digestOf } from '@a2a/crypto'
import type { EventWriter, NewEvent } from '../audit/events.ts'
import type { AuditInfo } from '../model/audit-info.ts'
import {
  type Claim,
  type Commitment,
  type CommitmentRow,
  type FinalState,
  toCommitment,
  trialKind,
} from '../model/commitment.ts'
import type { Sql } from '../sql/sql.ts'
import { claimableCondition, commitmentReader } from './reader.ts'
import { purgeJobs } from './retention.ts'

export type NewCommitment = Pick<Commitment, 'kind' | 'sender' | 'input' | 'grant'> & {
  deltaId?: string
  scheduledAtMs: number
  deadlineMs: number
  /** No two commitments of one sender have the same key. */
  key?: string
  /** When another operator hands the work over, this names that operator and the hash of its promise. */
  takenOver?: Required<Pick<CommitmentClaim, 'operator' | 'record'>>
}

export type CommitmentOutcome = {
  state: FinalState
  /** The reason is a code, because it goes into the signed record. */
  reason?: string
  result?: JsonValue
  detail?: NewEvent['detail']
  /** After a hand-over, this names the new operator and the hash of its promise. */
  successor?: Required<Pick<CommitmentClaim, 'operator' | 'record'>>
}

export type CommitmentWriter = ReturnType<typeof commitmentWriter>

/** The clocks of working replicas never differ by this much. */
const maxSkewMs = 60_000

const held = "id = ? AND attempt = ? AND state IN ('running', 'handing_over')"

type Step = {
  step: string
  outcome: string
  reason?: string
  detail?: NewEvent['detail']
  promised?: Partial<CommitmentClaim>
}

/** A method that takes a claim changes nothing if the claim no longer holds. Each change of state appends its own event. */
export function commitmentWriter(sql: Sql, events: EventWriter, skipLocked: string) {
  async function record(
    row: CommitmentRow,
    { step, outcome, reason, detail, promised }: Step,
    audit: AuditInfo,
  ) {
    const commitment = toCommitment(row)
    const { id, kind, attempt, delta_id, sender, request } = commitment
    await events.append({
      ...audit,
      request,
      kind: `${kind === trialKind ? 'trial' : 'job'}_${step}`,
      deltaId: delta_id,
      detail: kind === trialKind ? detail : { ...detail, job: id, action: kind },
      concerns: sender,
      decision: {
        outcome,
        reason,
        subject: commitment.input && digestOf(commitment.input),
        commitment: { id, deadline_ms: row.deadline, attempt: attempt || undefined, ...promised },
      },
    })
    return commitment
  }

  return {
    ...commitmentReader(sql),

    /** Removes the input and result of a few jobs that ended before `beforeMs`, and returns their number. */
    purge: (beforeMs: number, audit: AuditInfo) => purgeJobs(sql, events, beforeMs, audit),

    /** Brings forward what was queued or leased by a clock that has since been set back. Deadlines stay as signed. */
    rescheduleAfterClockReset: (nowMs: number) =>
      sql.run(
        `UPDATE commitments SET claimable_at = claimable_at - updated_at + ?,
           scheduled_at = scheduled_at - updated_at + ?, updated_at = ?
         WHERE claimable_at > ? AND updated_at > ?`,
        ...[nowMs, nowMs, nowMs].map(Math.floor),
        nowMs + maxSkewMs,
        nowMs + maxSkewMs,
      ),

    async admit(commitment: NewCommitment, audit: AuditInfo) {
      const { kind, sender, deltaId, scheduledAtMs, deadlineMs, key, input, grant, takenOver } = commitment
      // The asker is fixed now, so that all of the commitment's records name the same one, whoever acts on it later.
      const request = {
        action: kind,
        ...audit.request,
        asker: audit.request?.asker ?? (await events.askerOf(audit.actor)),
      }
      const row = await sql.get<CommitmentRow>(
        `INSERT INTO commitments (id, kind, sender, delta_id, request_key, state, admitted_at, updated_at,
           scheduled_at, claimable_at, deadline, request, input, grant_chain)
         VALUES (?, ?, ?, ?, ?, 'queued', ?, ?, ?, ?, ?, ?, ?, ?) RETURNING *`,
        randomBytes(16).toString('hex'),
        kind,
        sender,
        deltaId ?? null,
        key ?? null,
        audit.atMs,
        audit.atMs,
        scheduledAtMs,
        scheduledAtMs,
        Math.floor(deadlineMs),
        JSON.stringify(request),
        textOf(input),
        grant ?? null,
      )
      if (!row) throw new A2AError('store_unusable', 'the store did not return the commitment that it wrote')
      const promised = takenOver && { ...takenOver, inherited: inheritedWith(grant ?? request.authority) }
      return record(row, { step: 'queued', outcome: takenOver ? 'resumed' : 'admitted', promised }, audit)
    },

    /** Leases the commitment with this `id`, or else the one of these kinds that has waited longest. */
    async claim({ kinds, id }: { kinds: readonly string[]; id?: string }, leaseMs: number, audit: AuditInfo) {
      const row = await sql.get<CommitmentRow>(
        `UPDATE commitments SET state = 'running', attempt = attempt + 1, claimable_at = ?, updated_at = ?,
           crashes = crashes + CASE WHEN state = 'running' THEN 1 ELSE 0 END
         WHERE seq = (
           SELECT seq FROM commitments WHERE ${claimableCondition(kinds)} ${id === undefined ? '' : 'AND id = ?'}
           ORDER BY claimable_at, seq LIMIT 1 ${skipLocked}
         ) RETURNING *`,
        audit.atMs + leaseMs,
        audit.atMs,
        ...kinds,
        audit.atMs,
        audit.atMs,
        ...(id === undefined ? [] : [id]),
      )
      if (row === undefined) return undefined
      if (row.attempt === 1) return record(row, { step: 'started', outcome: 'started' }, audit)
      const promised = { inherited: inheritedWith(row.grant_chain ?? toCommitment(row).request.authority) }
      return record(
        row,
        { step: 'resumed', outcome: 'resumed', reason: 'progress_discarded', promised },
        audit,
      )
    },

    renew: async ({ id, attempt }: Claim, untilMs: number) =>
      (await sql.run(`UPDATE commitments SET claimable_at = ? WHERE ${held}`, untilMs, id, attempt)) > 0,

    /** Takes an open commitment from whichever worker holds it, and keeps all workers off it until `untilMs`. */
    async holdForHandOver(id: string, untilMs: number) {
      const query = `UPDATE commitments SET state = 'handing_over', attempt = attempt + 1, claimable_at = ?
        WHERE id = ? AND claimable_at IS NOT NULL RETURNING *`
      const row = await sql.get<CommitmentRow>(query, untilMs, id)
      return row && toCommitment(row)
    },

    /** Hands a commitment back, so that any worker can start it again. */
    async release({ id, attempt }: Claim, audit: AuditInfo) {
      const query = `UPDATE commitments SET state = 'queued', claimable_at = scheduled_at WHERE ${held} RETURNING *`
      const row = await sql.get<CommitmentRow>(query, id, attempt)
      if (row) await record(row, { step: 'interrupted', outcome: 'interrupted' }, audit)
      return row !== undefined
    },

    /** Without an `attempt`, this ends an open commitment whoever holds it. From its deadline on, a commitment can only lapse. */
    async end(
      { id, attempt }: { id: string; attempt?: number },
      ending: CommitmentOutcome,
      audit: AuditInfo,
    ) {
      const { state, reason, result, detail, successor } = ending
      const row = await sql.get<CommitmentRow>(
        `UPDATE commitments SET state = ?, claimable_at = NULL, updated_at = ?, result = ?
         WHERE deadline > ? AND ${attempt === undefined ? 'id = ? AND claimable_at IS NOT NULL' : held} RETURNING *`,
        state,
        audit.atMs,
        textOf(result),
        state === 'lapsed' ? -1 : audit.atMs,
        id,
        ...(attempt === undefined ? [] : [attempt]),
      )
      // To whoever holds the promise, work that was called off is work that failed, with that as its reason.
      const outcome = state === 'cancelled' ? 'failed' : state
      const step = state === 'completed' ? 'finished' : state
      return row && record(row, { step, outcome, reason, detail, promised: successor }, audit)
    },
  }
}

const textOf = (value: JsonValue | undefined): string | null =>
  value === undefined ? null : canonicalJson(value)

/** A successor never inherits `progress`, because it cannot know how far the work had really come. */
const inheritedWith = (authority: unknown): string[] => [
  'commitment',
  'deadline',
  ...(authority ? ['grant'] : []),
]
