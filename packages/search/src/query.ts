import { specificity } from './text/common-words.ts'
import { linesOf } from './text/lines.ts'
import { isWordPair, termsOf } from './text/terms.ts'

/** Of a longer query, the start and the end are read. */
const maxQueryLength = 16_000

/** Stack frames are much alike from one failure to the next, so their words count little in ranking. */
const frameEmphasis = 0.1

export type Query = {
  /** Maps each term to its emphasis. */
  terms: Map<string, number>
  /** These are the distinct words outside stack frames, by which closeness is judged. */
  words: string[]
  /** These are the most specific of the words, which leaves out grammar and the words of any error if there are others. */
  keywords: string[]
  /** A phrase is two neighbouring terms of a line, joined by a space. */
  phrases: Set<string>
  /** These are the terms of words such as EADDRINUSE and TS2345, which name an error by themselves. */
  codes: Set<string>
}

export function parseQuery(raw: string): Query {
  const text =
    raw.length <= maxQueryLength
      ? raw
      : `${raw.slice(0, maxQueryLength / 4)}\n${raw.slice((-maxQueryLength * 3) / 4)}`
  const lines = linesOf(text).map((line) => ({ ...line, terms: termsOf(line.text) }))
  const outsideFrames = lines.filter(({ role, terms }) => role !== 'frame' && terms.length > 0)
  const said = outsideFrames.length > 0 ? outsideFrames : lines

  const saidTerms = new Set(said.flatMap((line) => line.terms))
  const words = [...saidTerms].filter((term) => !isWordPair(term))
  const highest = Math.max(...words.map(specificity))
  return {
    terms: new Map(
      lines.flatMap((line) => line.terms).map((term) => [term, saidTerms.has(term) ? 1 : frameEmphasis]),
    ),
    words,
    keywords: words.filter((word) => specificity(word) === highest),
    phrases: new Set(said.flatMap((line) => pairsOf(line.terms))),
    codes: codesIn(said.map((line) => line.text).join('\n')),
  }
}

const pairsOf = (terms: string[]): string[] => terms.slice(1).map((term, index) => `${terms[index]} ${term}`)

function codesIn(text: string): Set<string> {
  // In a text that is all capitals, they mark nothing.
  const codes =
    (/[a-z]/.test(text) && text.match(/\b(?:E[A-Z]{4,}|[A-Z]+-?\d{3,}|[A-Z]+(?:_[A-Z]+)+)\b/g)) || []
  return new Set(codes.flatMap((code) => termsOf(code).slice(-1)).filter((term) => specificity(term) === 1))
}
