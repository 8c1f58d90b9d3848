import { actors, type View } from '../parts.ts'

const keyPrefix = 'key:'

/** The name of a key that is no peer's, as an author or a sender. */
export const keyName = (thumbprint: string): string => keyPrefix + thumbprint

export const isKeyName = (name: string): boolean => name.startsWith(keyPrefix)

/** A lesson's `author` for the holder of a key. Our own lessons stay ours when they come back. */
export function authorFor({ keyring }: View, fingerprint: string): string {
  return fingerprint === keyring.current().fingerprint ? actors.local : keyName(fingerprint)
}

/** The other way. An author with no key has no fingerprint. */
export function fingerprintOf({ keyring }: View, author: string): string | undefined {
  if (author === actors.local) return keyring.current().fingerprint
  return author.startsWith(keyPrefix) ? author.slice(keyPrefix.length) : undefined
}
