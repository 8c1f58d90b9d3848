import type { RecordedGrantChain } from '@a2a/audit'

/** The signed records of a change repeat these facts about the request that led to it. */
export type RequestFacts = {
  /** The action is a code for what was asked. */
  action: string
  /** This defaults to the actor's fingerprint, or else to its name. */
  asker?: string
  /** This is the SHA-256 of the request's body. */
  digest?: string
  authority?: RecordedGrantChain
}

/** Every write carries this, so that its signed record can say who made the change, and when. */
export type AuditInfo = { actor: string; atMs: number; request?: RequestFacts }
