import { canonical } from '../canonical.ts'
import { isObject, type Json, type JsonObject } from '../json.ts'
import { JsonError, parseObject } from '../parse.ts'
import { fail } from './fault.ts'

/**
 * Reads an object that has to be written as RFC 8785 would. The protocol's own canonical form differs from that in
 * floats, which are refused here, and in the order of names beyond U+FFFF, which no definition has.
 */
export function readCanonical(bytes: Buffer, what: string): JsonObject {
  try {
    const object = parseObject(bytes)
    if (!hasOnlyWholeNumbers(object))
      fail('malformed', `${what} has a number that is not whole, from 0 to 2^53 - 1`)
    if (canonical(object) !== bytes.toString()) fail('malformed', `${what} is not canonical JSON`)
    return object
  } catch (error) {
    if (error instanceof JsonError) fail('malformed', `${what} is not a JSON object: ${error.message}`)
    throw error
  }
}

function hasOnlyWholeNumbers(value: Json): boolean {
  if (typeof value === 'bigint') return value >= 0 && value <= Number.MAX_SAFE_INTEGER
  if (Array.isArray(value) || isObject(value)) return [...value.values()].every(hasOnlyWholeNumbers)
  return typeof value !== 'number'
}
