/** This number is a float even when it is whole: `new Float(2)` is written `2.0` (JSON-6). */
export class Float {
  readonly value: number
  constructor(value: number) {
    this.value = value
  }
}

/** This JSON text goes on the wire exactly as it is spelled here. */
export class Verbatim {
  readonly text: string
  constructor(text: string) {
    this.text = text
  }
}

/** A `number` is an integer if it is a safe one, and otherwise a float. */
export type Json = null | boolean | string | number | bigint | Float | Verbatim | Json[] | JsonObject

/** A member whose value is `undefined` is not written. */
export type JsonObject = { [key: string]: Json | undefined }

export function isObject(value: Json | undefined): value is JsonObject {
  if (typeof value !== 'object' || value === null) return false
  return !Array.isArray(value) && !(value instanceof Float) && !(value instanceof Verbatim)
}

export function membersOf(object: JsonObject): [string, Json][] {
  return Object.entries(object).filter((member): member is [string, Json] => member[1] !== undefined)
}

/** Converts every number to a JavaScript number, which is what a schema validator expects. */
export function toPlain(value: Json): unknown {
  if (value instanceof Float) return value.value
  if (typeof value === 'bigint') return Number(value)
  if (Array.isArray(value)) return value.map(toPlain)
  if (!isObject(value)) return value
  return Object.fromEntries(membersOf(value).map(([key, member]) => [key, toPlain(member)]))
}
