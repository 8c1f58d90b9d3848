import { isA2AError, type JsonValue } from '@a2a/core'
import { digestOf } from '@a2a/crypto'

/** Returns the digest that identifies a call in a signed record. Arguments that nest too deeply have none. */
export function callDigest(action: string, args: unknown): string | undefined {
  try {
    return digestOf([action, args as JsonValue])
  } catch (error) {
    if (isA2AError(error, 'invalid_json')) return undefined
    throw error
  }
}
