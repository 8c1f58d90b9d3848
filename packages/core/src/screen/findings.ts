import { type JsonValue, visitStrings } from '../json/value.ts'
import { abbreviate } from '../text.ts'
import { type DirectiveClass, protocolPatterns } from './patterns.ts'
import { mayMatchProtocol } from './prefilter.ts'
import { prepare } from './prepare.ts'
import { type Hit, scan } from './scan.ts'
import type { Finding } from './screening.ts'

/** One directive. It has a finding for each string that it runs through. */
export type Directive = Pick<Hit, 'rule' | 'isDoubtful' | 'reading'> & { findings: Finding[] }

/** No pattern of the protocol's reaches across this, and after it each string starts a line. */
const separator = '\0\n'
const maxPieces = 4
const maxWordsLength = 160
const maxPathLength = 120

type Piece = { stringIndex: number; words: string }
type Located = Omit<Directive, 'findings'> & { pieces: Piece[] }

function stringIndexAt(joined: string, position: number): number {
  let index = 0
  for (let at = joined.indexOf('\0'); at >= 0 && at < position; at = joined.indexOf('\0', at + 1)) index++
  return index
}

function locate(joined: string, strings: string[], { start, end, ...hit }: Hit): Located {
  const first = stringIndexAt(joined, start)
  const offset = start - (first === 0 ? 0 : joined.lastIndexOf('\0', start - 1) + separator.length)
  const pieces = joined
    .slice(start, end)
    .split(separator, maxPieces)
    .map(({ length }, index) => {
      const from = index === 0 ? offset : 0
      return { stringIndex: first + index, words: strings[first + index]?.slice(from, from + length) ?? '' }
    })
  return { ...hit, pieces: pieces.filter(({ words }) => words !== '') }
}

/** The first match of each of the protocol's classes but `known`. Whatever our rules make of it, it is doubtful. */
function protocolMatches(joined: string, strings: string[], known: DirectiveClass[]): Located[] {
  if (!mayMatchProtocol(joined)) return []
  const prepared = prepare(joined)
  return protocolPatterns().flatMap(({ name, pattern }) => {
    const match = known.includes(name) ? null : pattern.exec(prepared)
    if (!match) return []
    const reading = match[0].trim()
    const stringIndex = stringIndexAt(prepared, match.index)
    const text = strings[stringIndex] ?? ''
    const start = text.toLowerCase().indexOf(reading)
    const written = text.slice(start, start + reading.length)
    const words = written.toLowerCase() === reading ? written : reading
    return { rule: name, isDoubtful: true, reading, pieces: [{ stringIndex, words }] }
  })
}

/** Paths are worked out only for the strings that need one. */
function pathsOf(fields: JsonValue, prefix: string[], wanted: Set<number>): Map<number, string> {
  const paths = new Map<number, string>()
  let index = 0
  visitStrings(fields, (_, path) => {
    if (wanted.has(index)) paths.set(index, abbreviate([...prefix, ...path].join('.'), maxPathLength))
    index++
  })
  return paths
}

/** The directives in the strings and keys of `fields`, which lie at `prefix` in their message. */
export function directivesOf(fields: JsonValue, prefix: string[], isNegotiation = false): Directive[] {
  const strings: string[] = []
  const keys: boolean[] = []
  let hasNul = false
  visitStrings(fields, (text, _, isKey) => {
    strings.push(text)
    keys.push(isKey)
    hasNul ||= text.includes('\0')
  })
  const joined = (hasNul ? strings.map((text) => text.replaceAll('\0', '\x01')) : strings).join(separator)

  const hits = scan(joined, { isKey: (index) => keys[index] === true, isNegotiation })
  const located = [
    ...hits.map((hit) => locate(joined, strings, hit)),
    ...protocolMatches(
      joined,
      strings,
      hits.map(({ rule }) => rule),
    ),
  ]
  if (located.length === 0) return []

  const wanted = new Set(located.flatMap(({ pieces }) => pieces.map(({ stringIndex }) => stringIndex)))
  const paths = pathsOf(fields, prefix, wanted)
  return located.map(({ pieces, rule, isDoubtful, reading }) => ({
    rule,
    isDoubtful,
    reading,
    findings: pieces.map(({ stringIndex, words }) => ({
      rule,
      path: paths.get(stringIndex) ?? '',
      words: abbreviate(words, maxWordsLength),
      isDoubtful,
    })),
  }))
}
