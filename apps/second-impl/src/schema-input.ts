import { readFileSync } from 'node:fs'
import type { Schema } from '@cfworker/json-schema'
import { isObject, type Json, type JsonObject } from './json.ts'

/** The build copies the schemas here. The path holds from `src` and from `dist`. */
const SCHEMA_FOLDER = new URL('../dist/schema/', import.meta.url)

export const readSchema = (name: string): Schema =>
  JSON.parse(readFileSync(new URL(`${name}.schema.json`, SCHEMA_FOLDER), 'utf8'))

/** The value as the validator needs it, with each number's type as in STRICT-MSG-4. */
export function plain(value: Json): unknown {
  if (typeof value === 'bigint') return Math.max(-Number.MAX_VALUE, Math.min(Number(value), Number.MAX_VALUE))
  // The validator takes an infinity for an integer, but not NaN.
  if (typeof value === 'number') return Number.isFinite(value) ? value : Number.NaN
  if (Array.isArray(value)) return value.map(plain)
  return isObject(value) ? plainObject(value) : value
}

function plainObject(object: JsonObject): Record<string, unknown> {
  const copy: Record<string, unknown> = Object.create(null)
  for (const [key, item] of object) copy[key] = plain(item)
  return copy
}
