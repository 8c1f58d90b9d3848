import { specificity } from './common-words.ts'
import { isCharacterPair, isWordPair, termsOf } from './terms.ts'

/** Of a longer log, the start and the end are read: that is where tools say what went wrong. */
const maxQueryLength = 16_000

export type Query = {
  terms: Set<string>
  /** Each two neighbouring terms, joined by a space. */
  phrases: Set<string>
  /** The terms of words such as EADDRINUSE and TS2345, which name an error by themselves. */
  codes: Set<string>
}

export function parseQuery(raw: string): Query {
  const text =
    raw.length <= maxQueryLength
      ? raw
      : `${raw.slice(0, maxQueryLength / 4)}\n${raw.slice((-maxQueryLength * 3) / 4)}`
  const sequence = termsOf(text)
  // In a text that is all capitals, they mark nothing.
  const codes = /[a-z]/.test(text)
    ? (text.match(/\b(?:E[A-Z]{4,}|[A-Z]+-?\d{3,}|[A-Z]+(?:_[A-Z]+)+)\b/g) ?? [])
    : []
  return {
    terms: new Set(sequence),
    phrases: new Set(sequence.slice(1).map((term, index) => `${sequence[index]} ${term}`)),
    codes: new Set(
      codes.flatMap((code) => termsOf(code).slice(-1)).filter((term) => specificity(term) === 1),
    ),
  }
}

/** As if the store held this many more lessons, so that in a small one no word looks common. */
const priorLessons = 10

/** How much a term says, given how many of the store's lessons hold it. */
export class Weights {
  readonly #lessons: number
  readonly #frequencies: ReadonlyMap<string, number>

  constructor(lessons: number, frequencies: ReadonlyMap<string, number>) {
    this.#lessons = lessons
    this.#frequencies = frequencies
  }

  /** For ordering lessons: BM25's inverse document frequency. A word pair counts half, as its words count too. */
  rank(term: string): number {
    return specificity(term) * this.#rarity(this.#frequencies.get(term) ?? 0) * (isWordPair(term) ? 0.5 : 1)
  }

  /** For judging closeness: from 0 to 1, where 1 is a word that no lesson holds. */
  share(term: string): number {
    if (isWordPair(term)) return 0
    const isUnknown = !this.#frequencies.has(term)
    // Unknown numbers are mostly lines, ports and times, and unknown character pairs mostly straddle two words.
    const discount = isUnknown && (/\d/.test(term) || isCharacterPair(term)) ? 0.3 : 1
    return (discount * this.rank(term)) / this.#rarity(0)
  }

  #rarity(frequency: number): number {
    return Math.log1p((this.#lessons + priorLessons - frequency) / (frequency + 0.5))
  }
}
