import { createHmac, timingSafeEqual } from 'node:crypto'
import { type CanonicalJsonWriter, createCanonicalJsonWriter, isJsonObject, type JsonObject } from '@a2a/core'

const algorithm = 'hmac-sha256'

export type Signature = { alg: string; value: string }

/** Returns a copy of `message` with its signature. Add the nonce and the timestamp first, so that they are covered. */
export function signMessage<Message extends JsonObject>(
  message: Message,
  key: string,
): Message & { signature: Signature } {
  return { ...message, signature: { alg: algorithm, value: hmacOf(createCanonicalJsonWriter(message), key) } }
}

/**
 * `message` must come from `parseJson`: `JSON.parse` turns `1.0` into `1`, which signs differently.
 * A caller that has its `createCanonicalJsonWriter` can pass them, to save writing it again.
 */
export function verifyMessage(message: JsonObject, key: string, canonical?: CanonicalJsonWriter): boolean {
  const { signature } = message
  if (!isJsonObject(signature) || signature.alg !== algorithm || typeof signature.value !== 'string')
    return false
  // Compared as text, because decoding the hex would let upper case pass.
  const received = Buffer.from(signature.value)
  const expected = Buffer.from(hmacOf(canonical ?? createCanonicalJsonWriter(message), key))
  return received.length === expected.length && timingSafeEqual(received, expected)
}

/** Only the top-level signature is left out. That of a nested packet is covered like any other member. */
function hmacOf(canonical: CanonicalJsonWriter, key: string): string {
  return createHmac('sha256', key)
    .update(canonical(['signature']))
    .digest('hex')
}
