import { A2AError, type JsonObject, type JsonValue, parseJson } from '@a2a/core'

export type Scalar = null | boolean | number | string

const jsonNumber = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i

export const argUsageError = (word: string, why: string): A2AError =>
  new A2AError('usage', `--arg ${word}: ${why}`)

/** Reads a number, `true`, `false`, `null` or quoted text as in JSON. Any other word is text. */
export function readScalar(text: string, word: string): Scalar {
  if (text === '') throw argUsageError(word, 'a value is missing; for empty text, write ""')
  // As a number, version 1.10 would be 1.1, and a long id would lose its last digits.
  if (jsonNumber.test(text) && String(Number(text)) !== text)
    throw argUsageError(word, `write ${Number(text)} for that number, or "${text}" in double quotes for text`)
  if (!jsonNumber.test(text) && !/^(true$|false$|null$|")/.test(text)) return text
  try {
    return JSON.parse(text)
  } catch {
    throw argUsageError(word, `${text} is not quoted as in JSON`)
  }
}

/** Splits at the commas outside double quotes. */
export function readScalars(text: string, word: string): Scalar[] {
  const items = [...text.matchAll(/(?:^|,)(\s*"(?:[^"\\]|\\.)*"[^,]*|[^,]*)/gs)].map(([, item = '']) => item)
  return (text.startsWith(',') ? [''] : items).map((item) => readScalar(item.trim(), word))
}

export function readBound(text: string, word: string): number {
  if (jsonNumber.test(text) && Number.isFinite(Number(text))) return Number(text)
  throw argUsageError(word, 'a bound must be a number, such as 500 or 0.25')
}

/** Reads the arguments of one step, from words such as `amount=640`. A list or an object is JSON. */
export function readArguments(words: string[]): JsonObject {
  const args = new Map<string, JsonValue>()
  for (const word of words) {
    const [, name, text = ''] = /^([^=<>!]+)=(.*)$/s.exec(word) ?? []
    if (name === undefined) throw argUsageError(word, 'write NAME=VALUE')
    if (args.has(name)) throw argUsageError(word, `${name} has a value already`)
    args.set(name, /^[[{]/.test(text) ? readJson(text, word) : readScalar(text, word))
  }
  return Object.fromEntries(args)
}

function readJson(text: string, word: string): JsonValue {
  try {
    return parseJson(text)
  } catch {
    throw argUsageError(word, 'a list or an object must be JSON')
  }
}
