import type { JsonObject } from '@a2a/core'
import { verifyMessage } from '@a2a/crypto'
import type { Settings } from '../options.ts'
import { actors } from '../parts.ts'

/** Who sent this, or `undefined` if it may not be heard. No field of the body is ever identity. */
export function identifySender(message: JsonObject, { signKey }: Settings): string | undefined {
  if (signKey === undefined) return actors.anonymous
  return verifyMessage(message, signKey) ? actors.sharedKey : undefined
}
