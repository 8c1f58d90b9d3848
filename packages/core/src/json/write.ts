import { A2AError } from '../errors.ts'
import { lazy } from '../lazy.ts'
import { pythonFloat } from './float.ts'
import { ExactNumber, type JsonObject, type JsonValue } from './value.ts'

// Far above any message, and low enough to catch a cycle before the stack does.
const maxWriteDepth = 500

type Style = {
  sortKeys: boolean
  indent: string
  number(value: number): string
}

const canonical: Style = {
  sortKeys: true,
  indent: '',
  number: (value) => (Number.isSafeInteger(value) ? String(value) : pythonFloat(value)),
}

/**
 * The text that signatures cover: what Python's `json.dumps` writes with sorted keys, no spaces and
 * `ensure_ascii` off. This is not RFC 8785. Members set to `undefined` are left out.
 *
 * @throws A2AError `invalid_json` for a lone surrogate, a cycle, or a value that JSON does not have.
 */
export function canonicalJson(value: JsonValue): string {
  return write(value, canonical, 0)
}

/** Gives an object's canonical JSON without the members that are named. */
export type CanonicalJsonWriter = (omitted: readonly string[]) => string

/** Writes each member once, for an object that is signed, stored and digested without different members. */
export function createCanonicalJsonWriter(object: JsonObject): CanonicalJsonWriter {
  const members = lazy(() => {
    const keys = Object.keys(object).filter((key) => object[key] !== undefined)
    sortByCodePoint(keys)
    return keys.map((key) => ({ key, text: `${quote(key)}:${write(object[key], canonical, 1)}` }))
  })
  return (omitted) => {
    let kept = ''
    for (const { key, text } of members()) if (!omitted.includes(key)) kept += kept ? `,${text}` : text
    return `{${kept}}`
  }
}

/** Writes JSON that any parser reads. It keeps key order and exact numbers; NaN and the infinities become `null`. */
export function formatJson(value: unknown, { indent = 0 } = {}): string {
  return write(value, { sortKeys: false, indent: ' '.repeat(indent), number: JSON.stringify }, 0)
}

function write(value: unknown, style: Style, depth: number): string {
  if (typeof value === 'string') return quote(value)
  if (typeof value === 'number') return style.number(value)
  if (typeof value === 'boolean' || value === null) return String(value)
  if (value instanceof ExactNumber) return value.text
  if (depth > maxWriteDepth) throw new A2AError('invalid_json', 'the value is circular or nested too deeply')
  const line = style.indent && `\n${style.indent.repeat(depth)}`
  const lead = line + style.indent
  let text = ''
  if (Array.isArray(value)) {
    // A hole is read as `undefined`, which is refused.
    for (const item of value) text += (text ? ',' : '') + lead + write(item, style, depth + 1)
    return text ? `[${text}${line}]` : '[]'
  }
  if (!isRecord(value)) throw new A2AError('invalid_json', `${tagOf(value)} is not a JSON value`)

  const keys = Object.keys(value)
  if (style.sortKeys) sortByCodePoint(keys)
  const colon = line ? ': ' : ':'
  for (const key of keys) {
    const member = value[key]
    if (member !== undefined)
      text += (text ? ',' : '') + lead + quote(key) + colon + write(member, style, depth + 1)
  }
  return text ? `{${text}${line}}` : '{}'
}

/** For the few keys of most objects, this is several times as quick as `sort`. */
function sortByCodePoint(keys: string[]): void {
  if (keys.length > 16) return void keys.sort(byCodePoint)
  for (let sorted = 1; sorted < keys.length; sorted++) {
    const key = keys[sorted] as string
    let place = sorted
    for (; place > 0 && byCodePoint(keys[place - 1] as string, key) > 0; place--)
      keys[place] = keys[place - 1] as string
    keys[place] = key
  }
}

const plainText = /^[ !#-[\]-~]*$/

function quote(text: string): string {
  if (text.length <= 64 && plainText.test(text)) return `"${text}"`
  if (!text.isWellFormed()) throw new A2AError('invalid_json', 'a string holds a lone surrogate')
  return JSON.stringify(text)
}

const tagOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1)

const isRecord = (value: unknown): value is Record<string, unknown> =>
  (value instanceof Object && Object.getPrototypeOf(value) === Object.prototype) || tagOf(value) === 'Object'

/** JavaScript compares UTF-16 units, which puts astral characters before U+E000 to U+FFFF. */
function byCodePoint(a: string, b: string): number {
  const shared = Math.min(a.length, b.length)
  for (let index = 0; index < shared; index++) {
    if (a.charCodeAt(index) === b.charCodeAt(index)) continue
    return (a.codePointAt(index) ?? 0) - (b.codePointAt(index) ?? 0)
  }
  return a.length - b.length
}
