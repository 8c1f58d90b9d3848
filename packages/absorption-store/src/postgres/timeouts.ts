export type Timeouts = {
  /** To get a connection. */
  connectMs: number
  /** How long the holder of the write lock may be silent, before the server cuts it off. */
  idleMs: number
  /** To get the write lock. It is the longer, so that the others outwait a replica that has frozen. */
  lockMs: number
  statementMs: number
}

export const defaultTimeouts: Timeouts = {
  connectMs: 5000,
  idleMs: 10_000,
  lockMs: 15_000,
  statementMs: 20_000,
}

/** For a copy of a whole store, in which one statement can take minutes on either side. */
export const copyTimeouts: Timeouts = { ...defaultTimeouts, idleMs: 1_800_000, statementMs: 7_200_000 }
