/** Integers are bigints and floats are numbers, so `2` and `2.0` stay apart. In a Map, no key is special. */
export type Json = null | boolean | bigint | number | string | Json[] | JsonObject
export type JsonObject = Map<string, Json>

export const isObject = (value: Json | undefined): value is JsonObject => value instanceof Map

export const member = (value: Json | undefined, key: string): Json | undefined =>
  isObject(value) ? value.get(key) : undefined

export const objectOf = (members: Record<string, Json>): JsonObject => new Map(Object.entries(members))

export function without(object: JsonObject, ...keys: string[]): JsonObject {
  const rest = new Map(object)
  for (const key of keys) rest.delete(key)
  return rest
}

/** Every string and every key in a value, at any depth. */
export function stringsIn(value: Json, found: string[] = []): string[] {
  if (typeof value === 'string') found.push(value)
  else if (Array.isArray(value)) for (const item of value) stringsIn(item, found)
  else if (isObject(value)) {
    for (const [key, item] of value) {
      found.push(key)
      stringsIn(item, found)
    }
  }
  return found
}
