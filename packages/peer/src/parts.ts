import type { Cause, Ranker, Readers, Store, Transaction } from '@a2a/absorption-store'
import type { Client } from '@a2a/transport-http'
import type { Keyring } from './keyring.ts'
import type { Logger, Settings } from './options.ts'

/** What the operations of a peer work with. */
export type Parts = {
  store: Store
  ranker: Ranker
  keyring: Keyring
  client: Client
  settings: Settings
  log: Logger
  now(): number
  /** The negotiations that the policy is being asked about, so that it is asked once. */
  consultations: Map<string, Promise<void>>
}

/** What reading a lesson takes, since whether it is stale is decided then. */
export type View = { read: Readers; settings: Settings; keyring: Keyring; nowMs: number }

export const viewOf = ({ store, settings, keyring, now }: Parts): View => ({
  read: store,
  settings,
  keyring,
  nowMs: now(),
})

/** One change in the making: its transaction, who asked for it, and when. */
export type Change = View & { tx: Transaction; cause: Cause }

/** The names in a lesson's `author` and `sender`, and in an event's `actor`. */
export const actors = {
  /** This peer: its operator, or the program that embeds it. */
  local: 'local',
  /** This peer's own trials. */
  gate: 'gate',
  /** This peer's rules or function for negotiating. */
  policy: 'policy',
  /** Whoever holds the peer's HMAC key. */
  sharedKey: 'shared-key',
  anonymous: 'anonymous',
} as const

/** Runs `work` in one transaction on behalf of `actor`. */
export function change<T>(
  { store, settings, keyring, now }: Parts,
  actor: string,
  work: (change: Change) => Promise<T>,
): Promise<T> {
  return store.write((tx) => {
    const nowMs = now()
    return work({ tx, read: tx, settings, keyring, nowMs, cause: { actor, atMs: nowMs } })
  })
}
