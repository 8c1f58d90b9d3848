import { createHmac, timingSafeEqual } from 'node:crypto'
import { canonical } from './canonical.ts'
import { type JsonObject, member, objectOf, without } from './json.ts'

const ALGORITHM = 'hmac-sha256'

const hmac = (message: JsonObject, key: string): string =>
  createHmac('sha256', key)
    .update(canonical(without(message, 'signature')))
    .digest('hex')

/** The message with a signature under `key`, or with no signature if there is no key. */
export function sign(message: JsonObject, key: string | undefined): JsonObject {
  const signed = without(message, 'signature')
  return key ? signed.set('signature', objectOf({ alg: ALGORITHM, value: hmac(message, key) })) : signed
}

export function verify(message: JsonObject, key: string): boolean {
  const signature = message.get('signature')
  const value = member(signature, 'value')
  if (member(signature, 'alg') !== ALGORITHM || typeof value !== 'string') return false
  const given = Buffer.from(value)
  const expected = Buffer.from(hmac(message, key))
  return given.length === expected.length && timingSafeEqual(given, expected)
}
