import type { Query } from './query.ts'
import { specificity } from './text/common-words.ts'
import { isCharacterPair, isWordPair } from './text/terms.ts'

/** Rarity is computed as if the store held this many more lessons, so that no word looks common in a small store. */
const priorLessons = 10

/** Weighs each term by how few of the store's lessons hold it. */
export class Weights {
  readonly #lessons: number
  readonly #frequencies: ReadonlyMap<string, number>
  readonly #emphasis: ReadonlyMap<string, number>

  constructor(query: Pick<Query, 'terms'>, lessons: number, frequencies: ReadonlyMap<string, number>) {
    this.#emphasis = query.terms
    this.#lessons = lessons
    this.#frequencies = frequencies
  }

  /** Weighs a term for ranking, by BM25's inverse document frequency. A word pair counts half, as its words count too. */
  rank(term: string): number {
    const emphasis = this.#emphasis.get(term)
    return emphasis ? emphasis * this.#weight(term) * (isWordPair(term) ? 0.5 : 1) : 0
  }

  /** Weighs a term for closeness, from 0 to 1, where 1 is a word that no lesson holds. */
  share(term: string): number {
    if (isWordPair(term)) return 0
    const isUnknown = !this.#frequencies.has(term)
    // Unknown numbers are mostly lines, ports and times, and unknown character pairs mostly straddle two words.
    const discount = isUnknown && (/\d/.test(term) || isCharacterPair(term)) ? 0.3 : 1
    return (discount * this.#weight(term)) / this.#rarity(0)
  }

  #weight(term: string): number {
    return specificity(term) * this.#rarity(this.#frequencies.get(term) ?? 0)
  }

  #rarity(frequency: number): number {
    return Math.log1p((this.#lessons + priorLessons - frequency) / (frequency + 0.5))
  }
}
