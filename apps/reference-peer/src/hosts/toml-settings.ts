import { isDeepStrictEqual } from 'node:util'
import { parse, stringify, TomlError, type TomlTable } from 'smol-toml'
import { lineEndOf, settingsError } from './settings-error.ts'

/** Describes a header, a pair, or a line with neither, whose `path` is empty. `table` is the header that it stands under. */
type Statement = { text: string; path: string[]; table: string[]; isHeader: boolean }

/** Edits TOML a statement at a time. An edit stands only if the parser finds that nothing else has changed. */
export class TomlSettings {
  #text: string

  constructor(text: string) {
    read(text)
    this.#text = text
  }

  get text(): string {
    return this.#text
  }

  get(path: string[]): unknown {
    return valueAt(read(this.#text), path)
  }

  /** Adds a table at the end, or gives a key of an existing table its value. Keys must be bare. */
  set(path: string[], value: unknown): void {
    if (isDeepStrictEqual(this.get(path), value)) return
    const lineEnd = lineEndOf(this.#text)
    const write = (table: unknown) => stringify(table).replaceAll('\n', lineEnd)

    if (isTable(value)) {
      const gap = this.#text === '' ? '' : lineEnd.repeat(this.#text.endsWith('\n') ? 1 : 2)
      this.#accept(`${this.#text}${gap}[${path.join('.')}]${lineEnd}${write(value)}`, path, value)
    } else {
      const pair = write({ [String(path.at(-1))]: value })
      const statements = statementsOf(this.#text)
      const texts = statements.map((old) => (isWithin(old.path, path) ? pair : old.text))
      if (this.get(path) === undefined) {
        const table = path.slice(0, -1)
        const last = statements.findLastIndex(
          (old) => isDeepStrictEqual(old.table, table) && old.path.length > 0,
        )
        texts.splice(last + 1, 0, texts[last]?.endsWith('\n') ? pair : lineEnd + pair)
      }
      this.#accept(texts.join(''), path, value)
    }
  }

  remove(path: string[]): void {
    const kept = statementsOf(this.#text).filter(({ text, path: own }, index, all) => {
      const next = all[index + 1]
      const isGap = text.trim() === '' && next?.isHeader && isWithin(next.path, path)
      return !isGap && !isWithin(own, path)
    })
    this.#accept(kept.map(({ text }) => text).join(''), path, undefined)
  }

  #accept(text: string, path: string[], value: unknown): void {
    const edited = tryRead(text)
    const isExact =
      edited &&
      isDeepStrictEqual(valueAt(edited, path), value) &&
      isDeepStrictEqual(without(edited, path), without(read(this.#text), path))
    if (!isExact)
      throw settingsError(`"${path[0]}" is in a form that cannot be edited; give each entry a [table] header`)
    this.#text = text
  }
}

function read(text: string): TomlTable {
  try {
    return parse(text, { integersAsBigInt: 'asNeeded' })
  } catch (error) {
    if (!(error instanceof TomlError)) throw error
    // The rest of the message quotes the file, which may hold secrets.
    const cause = error.message.split('\n', 1)[0]?.replace('Invalid TOML document: ', '')
    throw settingsError(`it is not valid TOML (${cause})`, error.line)
  }
}

function tryRead(text: string): TomlTable | undefined {
  try {
    return read(text)
  } catch {
    return undefined
  }
}

/** A statement is the fewest lines that parse alone, so a header inside a long string is not taken for one. */
function statementsOf(document: string): Statement[] {
  const statements: Statement[] = []
  let table: string[] = []
  let text = ''
  for (const line of document.split(/(?<=\n)/)) {
    text += line
    const parsed = tryRead(text)
    if (parsed === undefined) continue
    const keys = keysDown(parsed)
    const isHeader = text.trimStart().startsWith('[')
    if (isHeader) table = keys
    statements.push({
      text,
      isHeader,
      table,
      path: isHeader || keys.length === 0 ? keys : [...table, ...keys],
    })
    text = ''
  }
  return statements
}

/** Returns the keys that lead down through tables of a single member. */
function keysDown(value: unknown): string[] {
  const [only, another] = isTable(value) ? Object.entries(value) : []
  return only && !another ? [only[0], ...keysDown(only[1])] : []
}

const isTable = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date)

const isWithin = (path: string[], outer: string[]): boolean =>
  outer.every((key, depth) => path[depth] === key)

/** The value is cloned, so that its objects have ordinary prototypes. */
const valueAt = (document: TomlTable, path: string[]): unknown =>
  structuredClone(path.reduce<unknown>((value, key) => (isTable(value) ? value[key] : undefined), document))

/** Returns the table without what is at the path, and without the tables that held nothing else. */
function without(table: Record<string, unknown>, [key = '', ...rest]: string[]): Record<string, unknown> {
  const { [key]: inner, ...others } = table
  const left = rest.length > 0 && isTable(inner) ? without(inner, rest) : {}
  return Object.keys(left).length > 0 ? { ...others, [key]: left } : others
}
