import type { RequestFacts } from '@a2a/absorption-store'
/** The names in a lesson's `author` and `sender`, and in an event's `actor`. */
export const actors = {
  /** This peer: its operator, or the program that embeds it. */
  local: 'local',
  /** This peer's own workers. */
  gate: 'gate',
  /** This peer's rules or function for negotiating. */
  policy: 'policy',
  /** Whoever holds the peer's HMAC key. */
  sharedKey: 'shared-key',
  anonymous: 'anonymous',
} as const

export const keyPrefix = 'key:'

/** The name of a key that is no peer's, as an author or a sender. */
export const keyName = (thumbprint: string): string => keyPrefix + thumbprint

export const isKeyName = (name: string): boolean => name.startsWith(keyPrefix)

/** Says who asked for a write: an actor's name, or that name with the request that the write answers. */
export type Requester = string | { actor: string; request: RequestFacts | undefined }
