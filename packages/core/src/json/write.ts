import { A2AError } from '../errors.ts'
import { pythonFloat } from './float.ts'
import { ExactNumber, type JsonValue } from './value.ts'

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

/** JSON that any parser reads. It keeps key order and exact numbers; NaN and the infinities become `null`. */
export function formatJson(value: unknown, { indent = 0 } = {}): string {
  return write(value, { sortKeys: false, indent: ' '.repeat(indent), number: JSON.stringify }, 0)
}

function write(value: unknown, style: Style, depth: number): string {
  if (typeof value === 'string') return quote(value)
  if (typeof value === 'number') return style.number(value)
  if (typeof value === 'boolean' || value === null) return String(value)
  if (value instanceof ExactNumber) return value.text
  if (depth > maxWriteDepth) throw new A2AError('invalid_json', 'the value is circular or nested too deeply')
  if (Array.isArray(value)) {
    // Spreading turns a hole into `undefined`, which is refused; `map` alone would skip it.
    const items = [...value].map((item) => write(item, style, depth + 1))
    return enclose('[', items, ']', style, depth)
  }
  if (!isRecord(value)) throw new A2AError('invalid_json', `${tagOf(value)} is not a JSON value`)

  const keys = Object.keys(value).filter((key) => value[key] !== undefined)
  if (style.sortKeys) keys.sort(byCodePoint)
  const colon = style.indent ? ': ' : ':'
  const members = keys.map((key) => quote(key) + colon + write(value[key], style, depth + 1))
  return enclose('{', members, '}', style, depth)
}

function enclose(open: string, parts: string[], close: string, { indent }: Style, depth: number): string {
  if (!indent || parts.length === 0) return open + parts.join(',') + close
  const line = `\n${indent.repeat(depth)}`
  return open + line + indent + parts.join(`,${line}${indent}`) + line + close
}

function quote(text: string): string {
  if (!text.isWellFormed()) throw new A2AError('invalid_json', 'a string holds a lone surrogate')
  return JSON.stringify(text)
}

const tagOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1)

const isRecord = (value: unknown): value is Record<string, unknown> =>
  Object.prototype.toString.call(value) === '[object Object]'

/** JavaScript compares UTF-16 units, which puts astral characters before U+E000 to U+FFFF. */
function byCodePoint(a: string, b: string): number {
  const shared = Math.min(a.length, b.length)
  for (let index = 0; index < shared; index++) {
    if (a.charCodeAt(index) === b.charCodeAt(index)) continue
    return (a.codePointAt(index) ?? 0) - (b.codePointAt(index) ?? 0)
  }
  return a.length - b.length
}
