import { isObject, type Json } from './json.ts'

/** The form that signatures cover (JSON-8 to 11). */
export function canonical(value: Json): string {
  // On a well-formed string, JSON.stringify escapes exactly what JSON-9 lists.
  if (typeof value === 'string') return JSON.stringify(value)
  if (typeof value === 'number') return float(value)
  if (Array.isArray(value)) return `[${value.map(canonical).join(',')}]`
  if (!isObject(value)) return String(value)
  const members = [...value].sort(([a], [b]) => byCodePoint(a, b))
  return `{${members.map(([key, item]) => `${canonical(key)}:${canonical(item)}`).join(',')}}`
}

function float(value: number): string {
  if (!Number.isFinite(value)) return String(value)
  if (Object.is(value, -0)) return '-0.0'
  const magnitude = Math.abs(value)
  if (magnitude === 0 || (magnitude >= 1e-4 && magnitude < 1e16)) {
    return Number.isInteger(value) ? `${value}.0` : String(value)
  }
  return value.toExponential().replace(/(?<=e[+-])[0-9]$/, '0$&')
}

function byCodePoint(a: string, b: string): number {
  let at = 0
  while (at < a.length && a.charCodeAt(at) === b.charCodeAt(at)) at++
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1)
}
