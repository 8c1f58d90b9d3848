import { type JsonObject, type JsonValue, parseJson } from '@a2a/core'
import { isoTime } from '../sql/sql.ts'
import type { RequestFacts } from './audit-info.ts'

/** Commitments of this kind try a lesson. Every other kind is a job of the program that embeds the peer. */
export const trialKind = 'trial'

export type FinalState = 'completed' | 'failed' | 'lapsed' | 'cancelled' | 'handed_over'

/** A commitment is work that this peer has promised to end by a deadline. It outlives any worker, but its progress does not. */
export type Commitment = {
  /** The id is random, so that nobody can guess it. */
  id: string
  kind: string
  /** The work was promised to this sender. */
  sender: string
  /** A trial names its lesson here. */
  delta_id?: string
  state: 'queued' | 'running' | FinalState
  /** @internal The work is held until this time for another operator to take. It counts as running meanwhile. */
  handing_over_until?: string
  admitted_at: string
  /** The work does not start before this time. */
  scheduled_at: string
  deadline: string
  updated_at: string
  /** This rises with every claim, and so fences off a worker that lost its lease. */
  attempt: number
  /** @internal Counts the workers that vanished while they held the lease. */
  crashes: number
  /** @internal Each of the commitment's records repeats these facts about the request that was admitted. */
  request: RequestFacts
  /** @internal */
  input?: JsonObject
  /** @internal The worker may call other peers under this chain of grants. */
  grant?: string
  /** This holds the job's result, or the reason why it has none. */
  result?: JsonValue
  /** Retention removed `input` and `result` at this time. */
  purged_at?: string
  /** @internal This digest is all that a purge leaves of the input. */
  input_digest?: string
}

/** A claim identifies one worker's lease on a commitment. */
export type Claim = Pick<Commitment, 'id' | 'attempt'>

export type CommitmentRow = Pick<Commitment, 'id' | 'kind' | 'sender' | 'attempt' | 'crashes'> &
  Record<'admitted_at' | 'scheduled_at' | 'deadline' | 'updated_at', number> &
  Record<'delta_id' | 'input' | 'grant_chain' | 'result' | 'input_digest', string | null> & {
    state: Commitment['state'] | 'handing_over'
    claimable_at: number | null
    request: string
    purged_at: number | null
  }

export function toCommitment(row: CommitmentRow): Commitment {
  const { id, kind, sender, state, attempt, crashes, delta_id, request, input, grant_chain, result } = row
  return {
    id,
    kind,
    sender,
    ...(delta_id !== null && { delta_id }),
    state: state === 'handing_over' ? 'running' : state,
    ...(state === 'handing_over' && { handing_over_until: isoTime(row.claimable_at ?? 0) }),
    admitted_at: isoTime(row.admitted_at),
    scheduled_at: isoTime(row.scheduled_at),
    deadline: isoTime(row.deadline),
    updated_at: isoTime(row.updated_at),
    attempt,
    crashes,
    request: JSON.parse(request),
    ...(input !== null && { input: parseJson(input) as JsonObject }),
    ...(grant_chain !== null && { grant: grant_chain }),
    ...(result !== null && { result: parseJson(result) }),
    ...(row.purged_at !== null && { purged_at: isoTime(row.purged_at) }),
    ...(row.input_digest !== null && { input_digest: row.input_digest }),
  }
}
