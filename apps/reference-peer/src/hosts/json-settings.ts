import { createRequire } from 'node:module'
import { isDeepStrictEqual } from 'node:util'
import type * as Jsonc from 'jsonc-parser'
import { lineEndOf, settingsError } from './settings-error.ts'

// Its Node build loads its parts in a way that a bundler cannot follow.
const jsonc = createRequire(import.meta.url)('jsonc-parser') as typeof Jsonc

type Path = Jsonc.JSONPath
type Node = Jsonc.Node

/**
 * Edits JSON with comments in place. The library's own `modify` would not do:
 * it reformats the neighbours of what it adds, and drops the comments beside what it removes.
 */
export class JsonSettings {
  #text: string
  #root: Node
  readonly #lineEnd: string
  readonly #indent: string

  constructor(text: string) {
    this.#lineEnd = lineEndOf(text)
    this.#indent = /^([ \t]+)"/m.exec(text)?.[1] ?? '  '
    const hasValue = tokenAt(text, 0) < text.length
    const gap = /[^\r\n]$/.test(text) ? this.#lineEnd : ''
    this.#text = hasValue ? text : `${text}${gap}{}${this.#lineEnd}`
    this.#root = parse(this.#text)
  }

  get text(): string {
    return this.#text
  }

  get(path: Path): unknown {
    const node = this.#find(path)
    // The value is cloned, so that its objects have ordinary prototypes.
    return node && structuredClone(jsonc.getNodeValue(node))
  }

  /** Makes what is missing on the way. The index -1 appends to a list. */
  set(path: Path, value: unknown): void {
    let node = this.#root
    for (const [depth, key] of path.entries()) {
      if (node.type !== (typeof key === 'number' ? 'array' : 'object')) {
        const name = depth === 0 ? 'the file' : `"${path.slice(0, depth).join('.')}"`
        const shape = typeof key === 'number' ? 'a list' : 'an object'
        throw settingsError(`${name} must hold ${shape}`, lineAt(this.#text, node.offset))
      }
      const child = childOf(node, key)
      if (child === undefined) {
        this.#append(node, key, path.slice(depth + 1).reduceRight(nest, value))
        return
      }
      node = child
    }
    if (isDeepStrictEqual(this.get(path), value)) return
    const content = this.#format(value, this.#marginAt(node.offset))
    this.#apply([{ offset: node.offset, length: node.length, content }])
  }

  remove(path: Path): void {
    const node = this.#find(path)
    const item = node?.parent?.type === 'property' ? node.parent : node
    if (item === undefined) return
    const siblings = item.parent?.children ?? []
    const comma = this.#commaAfter(item) ?? this.#commaAfter(siblings[siblings.indexOf(item) - 1])

    // The line break before it may go only if another follows, as it may be ending a comment.
    const endsLine = /^,?[ \t]*[\r\n]/.test(this.#text.slice(endOf(item)))
    const offset = endsLine ? this.#text.slice(0, item.offset).trimEnd().length : item.offset
    this.#apply([
      { offset, length: endOf(item) - offset, content: '' },
      ...(comma === undefined ? [] : [{ offset: comma, length: 1, content: '' }]),
    ])
  }

  #append(container: Node, key: Jsonc.Segment, value: unknown): void {
    const last = container.children?.at(-1)
    const close = endOf(container) - 1
    const offset = this.#text.slice(0, close).trimEnd().length
    const outer = this.#marginAt(container.offset)
    const margin = outer + this.#indent
    const label = typeof key === 'string' ? `${JSON.stringify(key)}: ` : ''
    const hasTrailingComma = this.#commaAfter(last) !== undefined
    const content = [
      `${this.#lineEnd}${margin}${label}${this.#format(value, margin)}`,
      hasTrailingComma ? ',' : '',
      /[\r\n]/.test(this.#text.slice(offset, close)) ? '' : this.#lineEnd + outer,
    ].join('')
    this.#apply([
      ...(last && !hasTrailingComma ? [{ offset: endOf(last), length: 0, content: ',' }] : []),
      { offset, length: 0, content },
    ])
  }

  #find(path: Path): Node | undefined {
    return path.reduce<Node | undefined>((node, key) => node && childOf(node, key), this.#root)
  }

  #commaAfter(node: Node | undefined): number | undefined {
    const offset = node && tokenAt(this.#text, endOf(node))
    return offset !== undefined && this.#text[offset] === ',' ? offset : undefined
  }

  #marginAt(offset: number): string {
    const line = this.#text.slice(this.#text.lastIndexOf(this.#lineEnd.slice(-1), offset) + 1)
    return /^[ \t]*/.exec(line)?.[0] ?? ''
  }

  #format(value: unknown, margin: string): string {
    return JSON.stringify(value, null, this.#indent).replaceAll('\n', this.#lineEnd + margin)
  }

  #apply(edits: Jsonc.Edit[]): void {
    this.#text = jsonc.applyEdits(this.#text, edits)
    this.#root = parse(this.#text)
  }
}

function parse(text: string): Node {
  const errors: Jsonc.ParseError[] = []
  const root = jsonc.parseTree(text, errors, { allowTrailingComma: true })
  const [first] = errors
  if (root && !first) return root
  const cause = first ? jsonc.printParseErrorCode(first.error) : 'ValueExpected'
  const words = cause.replace(/\B[A-Z]/g, ' $&').toLowerCase()
  throw settingsError(`it is not valid JSON (${words})`, lineAt(text, first?.offset ?? 0))
}

/** Of two members with one name, the hosts read the last. */
function childOf(node: Node, key: Jsonc.Segment): Node | undefined {
  if (typeof key === 'number') return node.type === 'array' ? node.children?.[key] : undefined
  if (node.type !== 'object') return undefined
  return node.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1]
}

/** Returns where the next token starts, past white space and comments. */
function tokenAt(text: string, from: number): number {
  const scanner = jsonc.createScanner(text, true)
  scanner.setPosition(from)
  scanner.scan()
  return scanner.getTokenOffset()
}

const nest = (inner: unknown, key: Jsonc.Segment): unknown =>
  typeof key === 'number' ? [inner] : { [key]: inner }

const endOf = (node: Node): number => node.offset + node.length

const lineAt = (text: string, offset: number): number => text.slice(0, offset).split(/\r\n|\n|\r/).length
