import {
  createCanonicalJsonWriter,
  errorMessage,
  isA2AError,
  isJsonObject,
  parseJson,
  type Refusal,
} from '@a2a/core'
import { isStoreFailure } from '../../context/outages.ts'
import type { Uses } from '../../context/services.ts'
import type { ParsedMessage } from '../../model/peers/sender.ts'

export function readMessage(
  body: Uint8Array,
): (ParsedMessage & { refusal?: undefined }) | { message?: undefined; refusal: Refusal } {
  try {
    const message = parseJson(body)
    return isJsonObject(message)
      ? { message, canonical: createCanonicalJsonWriter(message) }
      : { refusal: { code: 'invalid_json', detail: 'the body is not an object' } }
  } catch (error) {
    return { refusal: { code: 'invalid_json', detail: errorMessage(error) } }
  }
}

/** Logs a failure of our own, and gives the refusal that reveals nothing of it. */
export function refusalForFailure({ log }: Uses<'log'>, error: unknown): Refusal {
  log.error({ err: error }, 'could not handle a request')
  if (isA2AError(error, 'overloaded'))
    return { code: 'overloaded', detail: 'too many requests are waiting', retryAfterSeconds: 1 }
  return isStoreFailure(error)
    ? { code: 'overloaded', detail: 'the store cannot be written now', retryAfterSeconds: 5 }
    : { code: 'internal_error', detail: 'message handler failed' }
}
