import { A2AError } from '../errors.ts'
import { maxIntegerDigits, maxNestingDepth } from '../limits.ts'
import { pythonFloat } from './float.ts'
import { ExactNumber, isJsonObject, type JsonObject, type JsonValue, setMember } from './value.ts'

const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true })

const numberToken = /-?(?:0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?/y
// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON forbids these inside a string
const plainCharacters = /[^"\\\x00-\x1f]*/y
const escapeSequence = /\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4})/y

// Python's parser accepts the last three, and a replay check has to answer them by name.
const words: ReadonlyArray<readonly [string, JsonValue]> = [
  ['true', true],
  ['false', false],
  ['null', null],
  ['NaN', Number.NaN],
  ['Infinity', Number.POSITIVE_INFINITY],
  ['-Infinity', Number.NEGATIVE_INFINITY],
]

export type ParseOptions = {
  /** Arrays and objects may nest this deeply. The default is 64. */
  maxDepth?: number
}

/**
 * Reads JSON as Python does, in linear time and without losing what a signature covers.
 * It also refuses lone surrogates, which no peer can encode or sign.
 *
 * @throws A2AError `invalid_json`, naming the cause and the place.
 */
export function parseJson(
  input: string | Uint8Array,
  { maxDepth = maxNestingDepth }: ParseOptions = {},
): JsonValue {
  return new Parser(typeof input === 'string' ? input : decode(input), maxDepth).document()
}

/** Works as `parseJson` does, but returns `undefined` unless the input is a JSON object. */
export function tryParseObject(input: string | Uint8Array): JsonObject | undefined {
  try {
    const value = parseJson(input)
    return isJsonObject(value) ? value : undefined
  } catch {
    return undefined
  }
}

function decode(bytes: Uint8Array): string {
  try {
    return utf8.decode(bytes)
  } catch (cause) {
    throw new A2AError('invalid_json', 'the bytes are not valid UTF-8', { cause })
  }
}

class Parser {
  readonly #text: string
  readonly #maxDepth: number
  #at = 0

  constructor(text: string, maxDepth: number) {
    this.#text = text
    this.#maxDepth = maxDepth
  }

  document(): JsonValue {
    if (this.#text.startsWith('\ufeff')) throw this.#error('a byte-order mark')
    const value = this.#value(0)
    if (this.#peek() !== undefined) throw this.#unexpected('the end of the text')
    return value
  }

  #value(depth: number): JsonValue {
    const first = this.#peek()
    if (first === '"') return this.#string()
    if (first !== '{' && first !== '[') return this.#number() ?? this.#word()
    if (depth >= this.#maxDepth) throw this.#error(`nesting deeper than ${this.#maxDepth} levels`)
    this.#at++
    return first === '{' ? this.#object(depth + 1) : this.#array(depth + 1)
  }

  #object(depth: number): JsonObject {
    const object: JsonObject = {}
    if (this.#take('}')) return object
    do {
      if (this.#peek() !== '"') throw this.#unexpected('a key in double quotes')
      const key = this.#string()
      if (!this.#take(':')) throw this.#unexpected("':'")
      setMember(object, key, this.#value(depth))
    } while (this.#take(','))
    if (!this.#take('}')) throw this.#unexpected("',' or '}'")
    return object
  }

  #array(depth: number): JsonValue[] {
    if (this.#take(']')) return []
    const array = [this.#value(depth)]
    while (this.#take(',')) array.push(this.#value(depth))
    if (!this.#take(']')) throw this.#unexpected("',' or ']'")
    return array
  }

  #string(): string {
    const start = this.#at++
    let hasEscapes = false
    for (;;) {
      this.#skip(plainCharacters)
      const next = this.#text[this.#at]
      if (next === '"') break
      if (next === undefined) throw this.#error('a string that never ends', start)
      if (next !== '\\') throw this.#error(`an unescaped control character, ${describe(next)},`)
      if (!this.#skip(escapeSequence)) throw this.#error('an invalid escape sequence')
      hasEscapes = true
    }
    const literal = this.#text.slice(start, ++this.#at)
    const value: string = hasEscapes ? JSON.parse(literal) : literal.slice(1, -1)
    if (!value.isWellFormed()) throw this.#error('a lone surrogate in the string', start)
    return value
  }

  #number(): number | ExactNumber | undefined {
    numberToken.lastIndex = this.#at
    const match = numberToken.exec(this.#text)
    if (match === null) return undefined

    const [token, fraction, exponent] = match
    const isFloat = fraction !== undefined || exponent !== undefined
    if (!isFloat && token.replace('-', '').length > maxIntegerDigits) {
      throw this.#error(`an integer of more than ${maxIntegerDigits} digits`)
    }
    this.#at += token.length
    const value = Number(token)
    if (isFloat) return Number.isSafeInteger(value) ? new ExactNumber(pythonFloat(value)) : value
    // Adding zero turns `-0` into the integer that Python reads.
    return Number.isSafeInteger(value) ? value + 0 : new ExactNumber(token)
  }

  #word(): JsonValue {
    for (const [word, value] of words) {
      if (!this.#text.startsWith(word, this.#at)) continue
      this.#at += word.length
      return value
    }
    throw this.#unexpected('a value')
  }

  #peek(): string | undefined {
    let next = this.#text[this.#at]
    while (next === ' ' || next === '\n' || next === '\r' || next === '\t') next = this.#text[++this.#at]
    return next
  }

  #take(character: string): boolean {
    if (this.#peek() !== character) return false
    this.#at++
    return true
  }

  #skip(pattern: RegExp): boolean {
    pattern.lastIndex = this.#at
    if (!pattern.test(this.#text)) return false
    this.#at = pattern.lastIndex
    return true
  }

  #unexpected(expected: string): A2AError {
    const [found] = this.#text.slice(this.#at, this.#at + 2)
    return this.#error(`expected ${expected} but found ${found === undefined ? 'the end' : describe(found)}`)
  }

  #error(what: string, at = this.#at): A2AError {
    const lines = this.#text.slice(0, at).split('\n')
    const column = (lines.at(-1)?.length ?? 0) + 1
    return new A2AError('invalid_json', `${what} at line ${lines.length}, column ${column}`)
  }
}

function describe(character: string): string {
  if (/[!-~]/.test(character)) return `'${character}'`
  if (character === '\0') return 'NUL'
  return `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`
}
