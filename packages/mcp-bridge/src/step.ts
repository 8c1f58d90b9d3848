import { isA2AError, type JsonValue } from '@a2a/core'
import { digestOf } from '@a2a/crypto/internal'

/** What a record says of a call. Arguments that are nested too deeply to be written have no digest. */
export function stepDigest(action: string, args: unknown): string | undefined {
  try {
    return digestOf([action, args as JsonValue])
  } catch (error) {
    if (isA2AError(error, 'invalid_json')) return undefined
    throw error
  }
}
