import { isUtf8 } from 'node:buffer'
import { isObject, type Json, type JsonObject } from './json.ts'

const MAX_DEPTH = 64
const MAX_INTEGER_DIGITS = 4300

const NUMBER = /-?(?:0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?/y
const WORDS: [string, Json][] = [
  ['true', true],
  ['false', false],
  ['null', null],
  ['NaN', Number.NaN],
  ['Infinity', Number.POSITIVE_INFINITY],
  ['-Infinity', Number.NEGATIVE_INFINITY],
]
const ESCAPES = new Map(
  Object.entries({ '"': '"', '\\': '\\', '/': '/', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' }),
)

/** Its message never quotes the input. */
export class JsonError extends Error {}

/** Reads JSON as JSON-1 to 6 and STRICT-JSON-1 to 3 define it. */
export function parse(bytes: Buffer): Json {
  if (!isUtf8(bytes)) throw new JsonError('the text is not UTF-8')
  return new Reader(bytes.toString('utf8')).document()
}

export function parseObject(bytes: Buffer): JsonObject {
  const value = parse(bytes)
  if (!isObject(value)) throw new JsonError('the value is not an object')
  return value
}

class Reader {
  readonly #text: string
  #at = 0

  constructor(text: string) {
    this.#text = text
  }

  document(): Json {
    const value = this.#value(1)
    if (this.#peek() !== '') this.#fail('text after the value')
    return value
  }

  #value(depth: number): Json {
    const first = this.#peek()
    if (first === '"') return this.#string()
    if (first !== '{' && first !== '[') return this.#scalar()
    if (depth > MAX_DEPTH) this.#fail(`more than ${MAX_DEPTH} levels of nesting`)
    this.#at++
    return first === '{' ? this.#object(depth) : this.#array(depth)
  }

  #object(depth: number): JsonObject {
    const object: JsonObject = new Map()
    if (this.#take('}')) return object
    do {
      if (this.#peek() !== '"') this.#fail('expected a key')
      const key = this.#string()
      if (!this.#take(':')) this.#fail('expected a colon')
      object.set(key, this.#value(depth + 1))
    } while (this.#take(','))
    if (!this.#take('}')) this.#fail('expected a comma or a closing brace')
    return object
  }

  #array(depth: number): Json[] {
    const array: Json[] = []
    if (this.#take(']')) return array
    do array.push(this.#value(depth + 1))
    while (this.#take(','))
    if (!this.#take(']')) this.#fail('expected a comma or a closing bracket')
    return array
  }

  #string(): string {
    let value = ''
    let start = ++this.#at
    for (let char = this.#text.charAt(start); char !== '"'; char = this.#text.charAt(this.#at)) {
      if (char < ' ') this.#fail(char === '' ? 'an unclosed string' : 'a control character in a string')
      if (char === '\\') {
        value += this.#text.slice(start, this.#at) + this.#escape()
        start = this.#at
      } else this.#at++
    }
    value += this.#text.slice(start, this.#at++)
    if (!value.isWellFormed()) this.#fail('a lone surrogate')
    return value
  }

  #escape(): string {
    const short = ESCAPES.get(this.#text.charAt(this.#at + 1))
    if (short !== undefined) {
      this.#at += 2
      return short
    }
    const long = this.#text.slice(this.#at, this.#at + 6)
    if (!/^\\u[0-9a-fA-F]{4}$/.test(long)) this.#fail('an unknown escape')
    this.#at += 6
    return String.fromCharCode(Number.parseInt(long.slice(2), 16))
  }

  #scalar(): Json {
    NUMBER.lastIndex = this.#at
    const match = NUMBER.exec(this.#text)
    if (!match) return this.#word()
    const [literal, fraction, exponent] = match
    this.#at += literal.length
    if (fraction || exponent) return Number(literal)
    const digits = literal.length - (literal.startsWith('-') ? 1 : 0)
    if (digits > MAX_INTEGER_DIGITS) this.#fail(`an integer of more than ${MAX_INTEGER_DIGITS} digits`)
    return BigInt(literal)
  }

  #word(): Json {
    const [word, value] =
      WORDS.find(([word]) => this.#text.startsWith(word, this.#at)) ?? this.#fail('expected a value')
    this.#at += word.length
    return value
  }

  /** Moves to the next token and returns its first character, or '' at the end. */
  #peek(): string {
    let char = this.#text.charAt(this.#at)
    while (char === ' ' || char === '\n' || char === '\r' || char === '\t') {
      char = this.#text.charAt(++this.#at)
    }
    return char
  }

  #take(char: string): boolean {
    if (this.#peek() !== char) return false
    this.#at++
    return true
  }

  #fail(problem: string): never {
    throw new JsonError(`${problem} at offset ${this.#at}`)
  }
}
