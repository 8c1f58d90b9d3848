import type { Cause, Store, Transaction } from '@a2a/absorption-store'
import type { Logger, Settings } from './options.ts'

/** What the operations of a peer work with. */
export type Parts = {
  store: Store
  settings: Settings
  log: Logger
  now(): number
}

/** One change in the making: its transaction, who asked for it, and when. */
export type Change = { tx: Transaction; settings: Settings; cause: Cause }

/** The names in a lesson's `author` and `sender`, and in an event's `actor`. */
export const actors = {
  /** This peer: its operator, or the program that embeds it. */
  local: 'local',
  /** This peer's own trials. */
  gate: 'gate',
  /** Whoever holds the peer's HMAC key. */
  sharedKey: 'shared-key',
  anonymous: 'anonymous',
} as const

/** Runs `work` in one transaction on behalf of `actor`. */
export function change<T>(
  { store, settings, now }: Parts,
  actor: string,
  work: (change: Change) => Promise<T>,
): Promise<T> {
  return store.write((tx) => work({ tx, settings, cause: { actor, atMs: now() } }))
}
