import { Float, type Json, type JsonObject } from './value.ts'

// JSON-7 allows both limits. They keep a peer's reply from exhausting our stack or our time.
const maxDepth = 256
const maxIntegerDigits = 4300

const space = /[ \t\n\r]*/y
const number = /-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?|NaN|-?Infinity/y
const literal = /true|false|null/y
const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true })

function numberOf(token: string): Json {
  if (!/^-?[0-9]+$/.test(token)) return new Float(Number(token))
  if (token.replace('-', '').length > maxIntegerDigits) throw new SyntaxError('an integer is too long')
  const exact = BigInt(token)
  return Number.isSafeInteger(Number(exact)) ? Number(exact) : exact
}

/** Reads JSON as JSON-1 to JSON-6 say, losing nothing that a signature covers. Throws on anything else. */
export function parseJson(input: string | Uint8Array): Json {
  const text = typeof input === 'string' ? input : utf8.decode(input)
  let at = 0

  const fault = (wanted: string) => new SyntaxError(`expected ${wanted} at character ${at}`)

  function match(pattern: RegExp): string | undefined {
    pattern.lastIndex = at
    const token = pattern.exec(text)?.[0]
    at += token?.length ?? 0
    return token
  }

  function take(mark: string): boolean {
    match(space)
    if (text[at] !== mark) return false
    at++
    return true
  }

  function readString(): string {
    const start = at - 1
    while (at < text.length && text[at] !== '"') at += text[at] === '\\' ? 2 : 1
    // Strings are the one part of the grammar that the built-in parser reads exactly as we must.
    return JSON.parse(text.slice(start, ++at))
  }

  function readEntries(close: string, readEntry: () => void): void {
    if (take(close)) return
    do readEntry()
    while (take(','))
    if (!take(close)) throw fault(`"," or "${close}"`)
  }

  function readValue(depth: number): Json {
    if (depth > maxDepth) throw fault('less nesting')
    if (take('"')) return readString()
    if (take('[')) {
      const items: Json[] = []
      readEntries(']', () => items.push(readValue(depth + 1)))
      return items
    }
    if (take('{')) {
      const object: JsonObject = Object.create(null)
      readEntries('}', () => {
        if (!take('"')) throw fault('a key')
        const key = readString()
        if (!take(':')) throw fault('":"')
        object[key] = readValue(depth + 1)
      })
      return object
    }
    const digits = match(number)
    if (digits !== undefined) return numberOf(digits)
    const word = match(literal)
    if (word === undefined) throw fault('a value')
    return JSON.parse(word)
  }

  const value = readValue(0)
  match(space)
  if (at < text.length) throw fault('the end')
  return value
}
