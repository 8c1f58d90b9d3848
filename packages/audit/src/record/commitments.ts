import type { AuditRecord, Decision } from './types.ts'

export const commitmentStates = [
  'kept',
  'handed_over',
  'open',
  'late',
  'lapsed',
  'never_started',
  'never_ended',
] as const

export type CommitmentState = (typeof commitmentStates)[number]

export type CommitmentStatus = {
  state: CommitmentState
  issuer: string
  id: string
  action: string
  asker: string
  workflow?: string
  deadlineMs: number
  /** This record made the promise. */
  promise: { epoch: string; seq: number; hash: string }
  /** This counts the times that work on it started or resumed. */
  attempts: number
  ending?: { outcome: string; reason?: string; timeMs: number; operator?: string }
}

export type CommitmentTracker = {
  /** Takes verified records, each issuer's in the order of its log. Returns the promise that this one ends, if any. */
  observe(record: AuditRecord): CommitmentStatus | undefined
  /** Lists the promises that have no ending yet, oldest first. */
  unended(nowMs: number): Iterable<CommitmentStatus>
}

// What is promised is a signed answer by the deadline, so a failure keeps the promise too.
const endings = new Map<string, CommitmentState>([
  ['completed', 'kept'],
  ['absorbed', 'kept'],
  ['failed', 'kept'],
  ['handed_over', 'handed_over'],
  ['lapsed', 'lapsed'],
])

export const isBrokenPromise = ({ state }: Pick<CommitmentStatus, 'state'>): boolean =>
  state !== 'kept' && state !== 'handed_over' && state !== 'open'

/** The tracker remembers only the promises that are still open. */
export function trackCommitments(): CommitmentTracker {
  const open = new Map<string, CommitmentStatus>()

  return {
    observe(record) {
      const { issuer, outcome, reason, commitment, time_ms } = record.claims
      if (!commitment) return undefined
      const key = `${issuer} ${commitment.id}`
      const status = open.get(key) ?? promiseIn(record)
      if (!status) return undefined

      const state = endings.get(outcome)
      if (state === undefined) {
        if (outcome === 'started' || outcome === 'resumed') status.attempts++
        open.set(key, status)
        return undefined
      }
      open.delete(key)
      return {
        ...status,
        state: state !== 'lapsed' && time_ms > status.deadlineMs ? 'late' : state,
        ending: { outcome, reason, timeMs: time_ms, operator: commitment.operator },
      }
    },

    *unended(nowMs) {
      for (const status of open.values()) {
        const overdue = status.attempts === 0 ? 'never_started' : 'never_ended'
        yield { ...status, state: nowMs > status.deadlineMs ? overdue : 'open' }
      }
    },
  }
}

/** Tells whether a decision opens a commitment: an admission, or an operator taking the work over from another. */
export const makesPromise = ({ outcome, commitment }: Decision): boolean =>
  commitment?.deadline_ms !== undefined &&
  (outcome === 'admitted' || (outcome === 'resumed' && commitment.operator !== undefined))

function promiseIn({ claims, hash }: AuditRecord): CommitmentStatus | undefined {
  const { issuer, epoch, seq, action, asker, authority, commitment } = claims
  if (!makesPromise(claims) || commitment?.deadline_ms === undefined) return undefined
  return {
    state: 'open',
    issuer,
    id: commitment.id,
    action,
    asker,
    workflow: authority?.workflow,
    deadlineMs: commitment.deadline_ms,
    promise: { epoch, seq, hash },
    attempts: 0,
  }
}
