import { formatJson } from '@a2a/core'
import type { TrialReport } from '@a2a/gate'
import type { Cause, EventWriter, NewEvent } from './events.ts'
import { isoTime, type Sql } from './sql.ts'

export type Trial = {
  id: number
  delta_id: string
  sender: string
  state: 'queued' | 'running' | 'done' | 'cancelled'
  seed: number
  /** It does not start before this time. */
  scheduled_at: string
  /** Rises with every claim, and so fences off a worker that lost its lease. */
  attempt: number
  /** How often a worker vanished while it held the lease. */
  crashes: number
  report?: TrialReport
}

/** A worker's hold on a trial. */
export type Claim = Pick<Trial, 'id' | 'attempt'>

export type TrialReader = {
  /** Oldest first. */
  ofLesson(deltaId: string): Promise<Trial[]>
  /** Trials that are due or whose lease has run out, longest waiting first. */
  claimable(nowMs: number, limit: number): Promise<Trial[]>
  /** When the sender's `n`th latest trial was scheduled, from 1. Those cancelled unstarted do not count. */
  nthLatestMs(sender: string, n: number): Promise<number | undefined>
  /** The sender's other trials since then that did not pass. Those still running count, or a burst would escape. */
  strikes(trial: Pick<Trial, 'id' | 'sender'>, sinceMs: number): Promise<number>
}

/** The methods that take a claim return false, and change nothing, if it no longer holds. */
export type TrialWriter = TrialReader & {
  queue(
    trial: { deltaId: string; sender: string; seed: number; scheduledAtMs: number },
    cause: Cause,
  ): Promise<number>
  claim(id: number, leaseMs: number, cause: Cause): Promise<Trial | undefined>
  renew(claim: Claim, untilMs: number): Promise<boolean>
  /** Hands the trial back for any worker to start again. */
  release(claim: Claim, cause: Cause): Promise<boolean>
  finish(claim: Claim, end: { report?: TrialReport; isStrike: boolean }, cause: Cause): Promise<boolean>
  /** Ends the lesson's queued or running trial, if it has one. */
  cancel(deltaId: string, cause: Cause): Promise<void>
}

type Row = Omit<Trial, 'scheduled_at' | 'report'> & { scheduled_at: number; report: string | null }

const columns = 'id, delta_id, sender, state, seed, scheduled_at, attempt, crashes, report'
const held = "id = ? AND attempt = ? AND state = 'running'"

function toTrial({ report, ...row }: Row): Trial {
  return {
    ...row,
    scheduled_at: isoTime(row.scheduled_at),
    ...(report !== null && { report: JSON.parse(report) }),
  }
}

export function trialReader(sql: Sql): TrialReader {
  return {
    ofLesson: async (deltaId) =>
      (await sql.all<Row>(`SELECT ${columns} FROM trials WHERE delta_id = ? ORDER BY id`, deltaId)).map(
        toTrial,
      ),

    async claimable(nowMs, limit) {
      const query = `SELECT ${columns} FROM trials WHERE claimable_at <= ? ORDER BY claimable_at, id LIMIT ?`
      return (await sql.all<Row>(query, nowMs, limit)).map(toTrial)
    },

    async nthLatestMs(sender, n) {
      const query = `SELECT scheduled_at FROM trials WHERE sender = ? AND (state <> 'cancelled' OR attempt > 0)
        ORDER BY scheduled_at DESC LIMIT 1 OFFSET ?`
      return (await sql.get<{ scheduled_at: number }>(query, sender, n - 1))?.scheduled_at
    },

    async strikes({ id, sender }, sinceMs) {
      const query = 'SELECT count(*) AS strikes FROM trials WHERE sender = ? AND id <> ? AND struck_at >= ?'
      return (await sql.get<{ strikes: number }>(query, sender, id, sinceMs))?.strikes ?? 0
    },
  }
}

export function trialWriter(sql: Sql, events: EventWriter): TrialWriter {
  async function record(row: Row | undefined, kind: string, cause: Cause, detail?: NewEvent['detail']) {
    if (row !== undefined) await events.append({ ...cause, kind, deltaId: row.delta_id, detail })
    return row !== undefined
  }

  return {
    ...trialReader(sql),

    async queue({ deltaId, sender, seed, scheduledAtMs }, cause) {
      const row = await sql.get<{ id: number }>(
        `INSERT INTO trials (delta_id, sender, state, seed, scheduled_at, claimable_at)
         VALUES (?, ?, 'queued', ?, ?, ?) RETURNING id`,
        deltaId,
        sender,
        seed,
        scheduledAtMs,
        scheduledAtMs,
      )
      await events.append({ ...cause, kind: 'trial_queued', deltaId })
      return Number(row?.id)
    },

    async claim(id, leaseMs, cause) {
      const row = await sql.get<Row>(
        `UPDATE trials SET state = 'running', attempt = attempt + 1, claimable_at = ?, struck_at = ?,
           crashes = crashes + CASE WHEN state = 'running' THEN 1 ELSE 0 END
         WHERE id = ? AND claimable_at <= ? RETURNING ${columns}`,
        cause.atMs + leaseMs,
        cause.atMs,
        id,
        cause.atMs,
      )
      await record(row, row?.attempt === 1 ? 'trial_started' : 'trial_resumed', cause)
      return row && toTrial(row)
    },

    renew: async ({ id, attempt }, untilMs) =>
      (await sql.run(`UPDATE trials SET claimable_at = ? WHERE ${held}`, untilMs, id, attempt)) > 0,

    async release({ id, attempt }, cause) {
      const query = `UPDATE trials SET state = 'queued', claimable_at = scheduled_at WHERE ${held} RETURNING ${columns}`
      return record(await sql.get<Row>(query, id, attempt), 'trial_interrupted', cause)
    },

    async finish({ id, attempt }, { report, isStrike }, cause) {
      const row = await sql.get<Row>(
        `UPDATE trials SET state = 'done', claimable_at = NULL, struck_at = ?, report = ?
         WHERE ${held} RETURNING ${columns}`,
        isStrike ? cause.atMs : null,
        report === undefined ? null : formatJson(report),
        id,
        attempt,
      )
      return record(row, 'trial_finished', cause, { verdict: report?.verdict, cause: report?.cause })
    },

    async cancel(deltaId, cause) {
      const row = await sql.get<Row>(
        `UPDATE trials SET state = 'cancelled', claimable_at = NULL
         WHERE delta_id = ? AND claimable_at IS NOT NULL RETURNING ${columns}`,
        deltaId,
      )
      await record(row, 'trial_cancelled', cause)
    },
  }
}
