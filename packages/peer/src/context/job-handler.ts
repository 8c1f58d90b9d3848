import type { JsonObject, JsonValue } from '@a2a/core'

/** A run is one attempt at a job. It starts from nothing, because whatever an earlier attempt had done is discarded. */
export type JobRun = {
  id: string
  args: JsonObject
  /** Attempts are numbered from 1. */
  attempt: number
  /** This is our name for whoever asked. */
  sender: string
  workflow?: string
  /** This is true if this peer signed the workflow's root, as the chain alone shows. */
  isOwnWorkflow: boolean
  /** The sender handed on this chain of grants, for subtasks. */
  grant?: string
  /** Aborts when the job is cancelled, lapses or goes to another worker, and when the peer closes. */
  signal: AbortSignal
}

/** A handler can run more than once, so its effects must bear repeating. The sender sees an `A2AError`, and no other error. */
export type JobHandler = (run: JobRun) => JsonValue | undefined | Promise<JsonValue | undefined>
