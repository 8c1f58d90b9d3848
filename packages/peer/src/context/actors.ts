import type { RequestFacts } from '@a2a/absorption-store'
/** These names appear in a lesson's `author` and `sender`, and in an event's `actor`. */
export const actors = {
  /** The operator acts under this name, and so does the program that embeds the peer. */
  local: 'local',
  /** This peer's own workers act under this name. */
  gate: 'gate',
  /** The rules or the function for negotiating act under this name. */
  policy: 'policy',
  /** All who hold the peer's HMAC key share this name. */
  sharedKey: 'shared-key',
  anonymous: 'anonymous',
} as const

export const keyPrefix = 'key:'

/** Names an author or a sender that has a key, but is not one of our peers. */
export const keyName = (thumbprint: string): string => keyPrefix + thumbprint

export const isKeyName = (name: string): boolean => name.startsWith(keyPrefix)

/** Says who asked for a write: an actor's name, or that name with the request that the write answers. */
export type Requester = string | { actor: string; request: RequestFacts | undefined }
