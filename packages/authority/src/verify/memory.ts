import type { ProofId } from '../token/proof.ts'
import type { Revocation } from '../token/revocation.ts'

/** `stale` means that proofs as old as this one have been forgotten, so it may have been used. */
export type ProofUse = 'fresh' | 'reused' | 'stale' | 'full'

/** Keeps ids until their time is up, and never drops one to make room. */
export function expiringSet(capacity: number, now: () => number) {
  const expiries = new Map<string, number>()
  let sweptAtMs = Number.NEGATIVE_INFINITY
  // This only moves forward, so a clock that is set back reopens nothing.
  let forgottenUpToMs = Number.NEGATIVE_INFINITY

  function sweep(nowMs: number): void {
    if (Math.abs(nowMs - sweptAtMs) < 1000) return
    sweptAtMs = nowMs
    for (const [id, expiresAtMs] of expiries) {
      if (expiresAtMs > nowMs) continue
      expiries.delete(id)
      forgottenUpToMs = Math.max(forgottenUpToMs, expiresAtMs)
    }
  }

  return {
    has: (id: string): boolean => expiries.has(id),
    add({ id, expiresAtMs }: ProofId): ProofUse {
      sweep(now())
      if (expiries.has(id)) return 'reused'
      if (expiresAtMs <= forgottenUpToMs) return 'stale'
      if (expiries.size >= capacity) return 'full'
      expiries.set(id, expiresAtMs)
      return 'fresh'
    },
  }
}

/** Root issuers have a table to themselves, which no holder can fill. */
export function revocationMemory(capacity: number, now: () => number) {
  const [byRoots, byHolders] = [expiringSet(capacity, now), expiringSet(capacity, now)]
  return {
    has: (hash: string): boolean => byRoots.has(hash) || byHolders.has(hash),
    /** Returns false if there is no room. */
    add: ({ grantHash, keepUntilMs, isByRoot }: Revocation): boolean =>
      (isByRoot ? byRoots : byHolders).add({ id: grantHash, expiresAtMs: keepUntilMs }) !== 'full',
  }
}
