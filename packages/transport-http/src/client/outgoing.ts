import {
  A2AError,
  canonicalJson,
  checkHardGate,
  checkVersion,
  errorMessage,
  formatRefusalReason,
  isJsonObject,
  type JsonObject,
  maxBodyBytes,
  parseJson,
  validateMessage,
} from '@a2a/core'
import { signMessage, stampMessage } from '@a2a/crypto'
import { encodeContext, maxContextBytes } from '../context.ts'
import { oneLine } from '../one-line.ts'

/**
 * Returns `message` as a peer will read it, without the fields that each attempt sets. It is a copy, so later
 * changes by the caller cannot reach a retry.
 *
 * @throws A2AError `invalid_message`.
 */
export function checkedCopy(message: JsonObject): JsonObject {
  if (!isJsonObject(message)) throw invalid('a message must be a JSON object')
  const { nonce, timestamp, signature, ...lasting } = message
  const copy = strictCopy(lasting)
  const refusal = checkVersion(copy) ?? checkHardGate(copy) ?? validateMessage(copy).refusal
  if (refusal) throw invalid(formatRefusalReason(refusal))
  return copy
}

/**
 * Stamps and signs the body of one attempt.
 *
 * @throws A2AError `invalid_message` if it is too large.
 */
export function signedBody(message: JsonObject, signKey: string | undefined, nowMs: number): Uint8Array {
  const stamped = stampMessage(message, nowMs)
  return bodyOf(signKey ? signMessage(stamped, signKey) : stamped)
}

/** @throws A2AError `invalid_message`. */
export const callBody = (value: JsonObject): Uint8Array => bodyOf(strictCopy(value))

/** @throws A2AError `invalid_message`. */
export function contextHeader(context: JsonObject): string {
  const header = encodeContext(strictCopy(context))
  if (header.length <= maxContextBytes) return header
  throw invalid(`its context would take ${header.length} bytes, and the limit is ${maxContextBytes}`)
}

function bodyOf(message: JsonObject): Uint8Array {
  const body = Buffer.from(canonicalJson(message))
  if (body.length <= maxBodyBytes) return body
  const detail = `the body would be ${body.length} bytes, and the limit is ${maxBodyBytes}`
  throw invalid(formatRefusalReason({ code: 'payload_too_large', detail }))
}

function strictCopy(message: JsonObject): JsonObject {
  try {
    return parseJson(canonicalJson(message)) as JsonObject
  } catch (cause) {
    throw invalid(errorMessage(cause), { cause })
  }
}

function invalid(fault: string, options?: ErrorOptions): A2AError {
  return new A2AError('invalid_message', `local message invalid: ${oneLine(fault, 300)}`, options)
}
