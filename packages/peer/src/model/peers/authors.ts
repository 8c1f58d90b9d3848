import { actors, keyName, keyPrefix } from '../../context/actors.ts'
import type { ReadContext } from '../../context/services.ts'

/** Returns a lesson's `author` for the holder of a key. Our own lessons stay ours when they come back. */
export function authorFor({ keyring }: ReadContext, fingerprint: string): string {
  return fingerprint === keyring.current().fingerprint ? actors.local : keyName(fingerprint)
}

/** Reverses `authorFor`. An author with no key has no fingerprint. */
export function fingerprintOf({ keyring }: ReadContext, author: string): string | undefined {
  if (author === actors.local) return keyring.current().fingerprint
  return author.startsWith(keyPrefix) ? author.slice(keyPrefix.length) : undefined
}
