export type Timeouts = {
  connectMs: number
  /** The server cuts off a holder of the write lock that is silent for this long. */
  idleMs: number
  /** Limits the wait for the write lock. Keep it above `idleMs`, so that the other replicas outwait one that has frozen. */
  lockMs: number
  statementMs: number
}

export const defaultTimeouts: Timeouts = {
  connectMs: 5000,
  idleMs: 10_000,
  lockMs: 15_000,
  statementMs: 20_000,
}

/** In a copy of a whole store, one statement can take minutes on either side. */
export const copyTimeouts: Timeouts = { ...defaultTimeouts, idleMs: 1_800_000, statementMs: 7_200_000 }
