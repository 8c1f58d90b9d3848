import { readFileSync } from 'node:fs'
import { type OutputUnit, type Schema, Validator } from '@cfworker/json-schema'
import { isObject, type Json, type JsonObject } from './json.ts'
import type { Kind } from './message.ts'
import { cut } from './text.ts'

/** The build copies the schemas here. The path holds from `src` and from `dist`. */
const SCHEMA_FOLDER = new URL('../dist/schema/', import.meta.url)

const read = (name: string): Schema =>
  JSON.parse(readFileSync(new URL(`${name}.schema.json`, SCHEMA_FOLDER), 'utf8'))

function validatorOf(name: string, ...referenced: string[]): Validator {
  const validator = new Validator(read(name), '2020-12')
  for (const other of referenced) validator.addSchema(read(other))
  return validator
}

const VALIDATORS: Record<Kind, Validator> = {
  packet: validatorOf('experience-packet'),
  profile: validatorOf('agent-profile', 'experience-packet'),
  result: validatorOf('absorption-result', 'experience-packet'),
  negotiation: validatorOf('negotiation', 'experience-packet'),
}

export function schemaFault(kind: Kind, value: Json): string | undefined {
  try {
    const { valid, errors } = VALIDATORS[kind].validate(plain(value))
    return valid ? undefined : cut(`schema_invalid: ${describe(errors)}`, 300)
  } catch (error) {
    // The validator passes its faults as arguments, so some hundred thousand of them overflow the stack.
    if (error instanceof RangeError) return 'schema_invalid: too many faults to list'
    throw error
  }
}

/** Errors come outermost first, and the outer ones only say that something inside them failed. */
function describe(errors: OutputUnit[]): string {
  const causes = errors.filter(({ keyword }) => !['$ref', 'if', 'oneOf', 'properties'].includes(keyword))
  const [first] = causes
  const cause = first ? `${first.instanceLocation}: ${first.error}` : 'the message does not fit its schema'
  return errors[0]?.keyword === 'oneOf' ? `the message must fit exactly one move; ${cause}` : cause
}

/** The value as the validator needs it, with each number's type as in STRICT-MSG-4. */
function plain(value: Json): unknown {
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
