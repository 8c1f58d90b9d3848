import type { Commitment } from '@a2a/absorption-store'
import type { JsonValue } from '@a2a/core'

/** A job is long work that a peer has promised to end by a deadline. */
export type Job = Pick<Commitment, 'id' | 'state' | 'admitted_at' | 'updated_at' | 'deadline' | 'attempt'> & {
  action: string
  workflow?: string
  /** This is what the handler returned. It is `{error}` after a failure, and `{to, id}` after a hand-over. */
  result?: JsonValue
  /** Retention removed the arguments and the result at this time. */
  purged_at?: string
}

export const isOpen = ({ state }: Pick<Job, 'state'>): boolean => state === 'queued' || state === 'running'

export function jobOf(commitment: Commitment): Job {
  const { id, kind, state, admitted_at, updated_at, deadline, attempt, request, result, purged_at } =
    commitment
  const workflow = request.authority?.workflow
  return { id, action: kind, state, admitted_at, updated_at, deadline, attempt, workflow, result, purged_at }
}
