/**
 * A number whose spelling a JavaScript number would lose: a whole float such as `1.0`, or an integer
 * beyond 2^53. Python tells these apart, so signatures depend on them. All other numbers are plain.
 */
export class ExactNumber {
  /** This is the number's canonical spelling. */
  readonly text: string

  constructor(text: string) {
    this.text = text
  }

  valueOf(): number {
    return Number(this.text)
  }

  toString(): string {
    return this.text
  }

  toJSON(): number {
    return this.valueOf()
  }
}

export type JsonNumber = number | ExactNumber
export type JsonValue = null | boolean | string | JsonNumber | JsonValue[] | JsonObject
export type JsonObject = { [key: string]: JsonValue }

export function isJsonNumber(value: unknown): value is JsonNumber {
  return typeof value === 'number' || value instanceof ExactNumber
}

export function isJsonObject(value: unknown): value is JsonObject {
  return (
    typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof ExactNumber)
  )
}

const highestArrayIndex = 2 ** 32 - 2

/** Does `object[key] = value` safely, even for a key that a peer chose. */
export function setMember(object: JsonObject, key: string, value: JsonValue): void {
  if (key === '__proto__') {
    // Assigning would swap the prototype and drop a signed member.
    Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true })
    return
  }
  if (key < ':' && Number(key) < highestArrayIndex && !(highestArrayIndex in object)) {
    // V8 backs {"1000":0} with a 12 kB array, so a megabyte of such objects would take a gigabyte.
    // An object that has once held a huge index keeps its indexes in a hash table for good.
    object[highestArrayIndex] = null
    delete object[highestArrayIndex]
  }
  object[key] = value
}

/** Returns a copy without these members. It is several times as quick as a rest pattern, which matters for every message. */
export function omit<Value extends JsonObject, Key extends string>(
  object: Value,
  keys: readonly Key[],
): Omit<Value, Key> {
  const copy: JsonObject = {}
  for (const key of Object.keys(object))
    if (!keys.includes(key as Key)) setMember(copy, key, object[key] as JsonValue)
  return copy as Omit<Value, Key>
}

export type JsonLeaf = Exclude<JsonValue, JsonValue[] | JsonObject>

/** Returns a copy with every leaf replaced. Parts in which nothing changes are shared with the original. */
export function mapLeaves(
  value: JsonValue,
  replace: (leaf: JsonLeaf, key: string) => JsonValue,
  key = '',
): JsonValue {
  if (Array.isArray(value)) {
    const items = value.map((item) => mapLeaves(item, replace, key))
    return items.every((item, index) => Object.is(item, value[index])) ? value : items
  }
  if (!isJsonObject(value)) return replace(value, key)

  const copy: JsonObject = {}
  let changed = false
  for (const name of Object.keys(value)) {
    const member = value[name] as JsonValue
    const replaced = mapLeaves(member, replace, name)
    changed ||= !Object.is(replaced, member)
    setMember(copy, name, replaced)
  }
  return changed ? copy : value
}

export type StringVisitor = (text: string, path: readonly string[], isKey: boolean) => void

/** Visits every string and every object key. `path` is reused between calls, so copy it to keep it. */
export function visitStrings(value: JsonValue | undefined, visit: StringVisitor, path: string[] = []): void {
  if (typeof value === 'string') {
    visit(value, path, false)
  } else if (Array.isArray(value)) {
    value.forEach((item, index) => {
      if (isJsonNumber(item)) return
      path.push(String(index))
      visitStrings(item, visit, path)
      path.pop()
    })
  } else if (isJsonObject(value)) {
    for (const key of Object.keys(value)) {
      path.push(key)
      visit(key, path, true)
      visitStrings(value[key], visit, path)
      path.pop()
    }
  }
}

/** Lists the strings in a value, at any depth and in order, without its keys. */
export function stringValuesOf(value: JsonValue | undefined): string[] {
  const strings: string[] = []
  visitStrings(value, (text, _path, isKey) => void (isKey || strings.push(text)))
  return strings
}
