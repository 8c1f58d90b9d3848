/** The *owner* received the first proposal. It is the owner's constraint that changes, for the proposer only. */
export type Role = 'owner' | 'proposer'

export type Terms = {
  /** The target is a constraint of the owner's, or its name. */
  target: string
  /** The change is the new value, or `lifted`. */
  change: string
  /** The message's `constraint_scope` is for the host to read, and narrows nothing that a peer enforces. */
  scope?: string
  durationMs: number
}

/** Times are Unix milliseconds. */
export type Agreement = {
  negotiationId: string
  /** This offer was accepted. */
  proposalId: string
  /** This is our own role in the agreement. */
  role: Role
  terms: Terms
  startsAt: number
  endsAt: number
}
