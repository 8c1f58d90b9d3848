/**
 * A number whose spelling a JavaScript number would lose: a whole float such as `1.0`, or an integer
 * beyond 2^53. Python tells these apart, so signatures depend on them. All other numbers are plain.
 */
export class ExactNumber {
  /** The canonical spelling. */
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

export type JsonLeaf = Exclude<JsonValue, JsonValue[] | JsonObject>

/** A copy with every leaf replaced. Parts in which nothing changes are shared with the original. */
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

  let copy: JsonObject | undefined
  for (const [name, member] of Object.entries(value)) {
    const replaced = mapLeaves(member, replace, name)
    if (Object.is(replaced, member)) continue
    copy ??= { ...value }
    copy[name] = replaced
  }
  return copy ?? value
}

export type StringVisitor = (text: string, path: readonly string[], isKey: boolean) => void

/** Visits every string and every object key. `path` is reused between calls, so copy it to keep it. */
export function visitStrings(value: JsonValue | undefined, visit: StringVisitor, path: string[] = []): void {
  if (typeof value === 'string') {
    visit(value, path, false)
  } else if (Array.isArray(value) || isJsonObject(value)) {
    const hasKeys = !Array.isArray(value)
    for (const [key, member] of Object.entries(value)) {
      path.push(key)
      if (hasKeys) visit(key, path, true)
      visitStrings(member, visit, path)
      path.pop()
    }
  }
}
