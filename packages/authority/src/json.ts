import { canonicalJson, type JsonValue } from '@a2a/core'
import canonicalize from 'canonicalize'
import { maxJsonNesting } from './bounds.ts'
import { Fault, quote } from './fault.ts'

/** Unlike a `JsonValue`, this has only numbers that are doubles. */
export type Json = null | boolean | number | string | Json[] | JsonRecord
export type JsonRecord = { [name: string]: Json }

export const isRecord = (value: unknown): value is JsonRecord =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

/** Writes the canonical JSON of RFC 8785. Two values are equal if their texts are. */
export const canonicalText = (value: unknown): string =>
  (typeof value === 'object' ? canonicalize(value) : JSON.stringify(value)) ?? ''

/** Returns only an own member, since a stranger may choose a name such as `constructor`. */
export const member = <Value>(record: Readonly<Record<string, Value>>, name: string): Value | undefined =>
  Object.hasOwn(record, name) ? record[name] : undefined

/** Reads an object that every parser would read alike: no repeated names, no numbers that a double alters. */
export function readRecord(text: string, what: string): JsonRecord {
  let value: unknown
  try {
    value = JSON.parse(text)
  } catch {
    throw new Fault('malformed', `${what} is not JSON`)
  }
  if (!isRecord(value)) throw new Fault('malformed', `${what} is not a JSON object`)
  checkNesting(value, what, 1)
  // Text that comes back unchanged has lost nothing, and most tokens are written so. A lone surrogate needs an escape.
  if (JSON.stringify(value) !== text || text.includes('\\u')) checkSpelling(text, what)
  return value
}

/** Returns a copy of a caller's object, held to the same rules. It may come from `parseJson`, with its exact numbers. */
export function toRecord(value: unknown, what: string): JsonRecord {
  let text: string
  try {
    text = canonicalJson(value as JsonValue)
  } catch {
    throw new Fault('malformed', `${what} is not JSON`)
  }
  return readRecord(text, what)
}

function checkNesting(value: Json, what: string, depth: number): void {
  if (typeof value !== 'object' || value === null) return
  if (depth > maxJsonNesting) throw new Fault('too_large', `${what} nests over ${maxJsonNesting} levels deep`)
  for (const inner of Object.values(value)) checkNesting(inner, what, depth + 1)
}

// The grammar has been checked, so it is enough to find the strings, numbers and braces.
const tokens = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|(-?\d[\d.eE+-]*)|[{}]/g

function checkSpelling(text: string, what: string): void {
  const open: Set<string>[] = []
  for (const [token, string, colon, number] of text.matchAll(tokens)) {
    if (token === '{') open.push(new Set())
    if (token === '}') open.pop()
    if (string !== undefined) {
      const read: string = JSON.parse(string)
      if (!read.isWellFormed()) throw new Fault('malformed', `${what} holds a lone surrogate`)
      if (colon === undefined) continue
      if (open.at(-1)?.has(read)) throw new Fault('malformed', `${what} repeats the member ${quote(read)}`)
      open.at(-1)?.add(read)
    }
    if (number !== undefined && significantDigits(number) !== significantDigits(String(Number(number)))) {
      throw new Fault('malformed', `${what} holds a number that a double would alter: ${quote(number)}`)
    }
  }
}

function significantDigits(number: string): string {
  const [mantissa = ''] = number.split(/e/i)
  return /[1-9I](?:.*[1-9])?/.exec(mantissa.replace('.', ''))?.[0] ?? ''
}
