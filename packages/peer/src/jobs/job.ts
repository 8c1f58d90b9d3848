import type { Commitment } from '@a2a/absorption-store'
import type { JsonObject, JsonValue } from '@a2a/core'

/** Long work that a peer has promised to end by a deadline. */
export type Job = Pick<Commitment, 'id' | 'state' | 'admitted_at' | 'updated_at' | 'deadline' | 'attempt'> & {
  action: string
  workflow?: string
  /** What the handler gave. For one that failed, `{error}`; for one that was handed over, `{to, id}`. */
  result?: JsonValue
  /** When retention removed its arguments and its result. */
  purged_at?: string
}

/** One attempt at a job. It starts from nothing: whatever an earlier attempt had done is discarded. */
export type JobRun = {
  id: string
  args: JsonObject
  /** From 1. */
  attempt: number
  /** Who asked, by its name here. */
  sender: string
  workflow?: string
  /** True if this peer signed the workflow's root, as the chain alone shows. */
  isOwnWorkflow: boolean
  /** What the sender handed on to this peer, for subtasks. */
  grant?: string
  /** Aborts when the job is cancelled, lapses or goes to another worker, and when the peer closes. */
  signal: AbortSignal
}

/** It can run more than once, so its effects must bear repeating. The sender sees an `A2AError`, and no other. */
export type JobHandler = (run: JobRun) => JsonValue | undefined | Promise<JsonValue | undefined>

export const isOpen = ({ state }: Pick<Job, 'state'>): boolean => state === 'queued' || state === 'running'

export function jobOf(commitment: Commitment): Job {
  const { id, kind, state, admitted_at, updated_at, deadline, attempt, request, result, purged_at } =
    commitment
  const workflow = request.authority?.workflow
  return { id, action: kind, state, admitted_at, updated_at, deadline, attempt, workflow, result, purged_at }
}
