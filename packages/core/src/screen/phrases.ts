import { type clauseEnd, endOfMatch, type List, type Seen, type Term, type Text } from './match.ts'
import type { Word } from './read-words.ts'
import type { Vocabulary } from './vocabulary.ts'

/** A comma-separated list of phrases, one of which must come next, or the most other words that may stand there. */
export type Pattern = readonly [string, ...(string | number | typeof clauseEnd)[]]

/** A gap does not count these, so padding an order with them hides nothing. */
const determiners = new Set('the a an of all any every each one'.split(' '))
/** A gap does not cross these, since the verb before them does not govern the noun after them. */
const connectives = new Set(
  'and but or if when then because that which to in on for from with by is are not follow use 并 然后 但 如果 按 后 时'.split(
    ' ',
  ),
)
const maxDeterminers = 4

/** The lists are the rules' own, and each is asked for several times at start-up. */
const parsed = new Map<string, string[][]>()

/** The phrases of a list, each as its words, the longest first. */
export function phrasesIn(list: string): string[][] {
  const phrases =
    parsed.get(list) ??
    list
      .replaceAll("'", '')
      .split(/,\s*/)
      .flatMap((phrase) =>
        phrase.includes('?') ? [phrase.replace(/.\?/g, ''), phrase.replaceAll('?', '')] : phrase,
      )
      .map((phrase) => phrase.split(' '))
      .sort((a, b) => b.length - a.length)
  parsed.set(list, phrases)
  return phrases
}

/** Every word that it takes to match `patterns`. */
export function wordsIn(patterns: Pattern[]): string[] {
  const words = new Set([...determiners, ...connectives])
  for (const part of new Set(patterns.flat())) {
    if (typeof part === 'string')
      for (const phrase of phrasesIn(part)) for (const word of phrase) words.add(word)
  }
  return Array.from(words)
}

/** `words[from]` up to but not including `words[to]`. */
export type Match = { words: Word[]; from: number; to: number }

function allSeenIn(search: number, items: Seen[]): boolean {
  for (const { lastSeenIn } of items) if (lastSeenIn !== search) return false
  return true
}

/** Finds patterns in a list of words. A word that starts no pattern costs one look-up. */
export class PhraseFinder<Rule extends { pattern: Pattern }> {
  readonly #terms = new Map<string, Term<Rule>>()
  readonly #lists = new Map<string, List<Rule>>()
  readonly #termsById: Term<Rule>[]
  #searches = 0

  /** `vocabulary` holds `wordsIn` the rules, and the words to search are read with it. */
  constructor(rules: Rule[], vocabulary: Vocabulary) {
    this.#termsById = vocabulary.names.map((name) => this.#term(name))
    for (const rule of rules) {
      const steps = rule.pattern.map((part) => {
        if (typeof part === 'string') return { list: this.#list(part).index }
        return typeof part === 'number' ? { gap: part } : part
      })
      for (const term of this.#list(rule.pattern[0]).firstTerms) term.starts.push({ rule, steps })
      const lists = rule.pattern.filter((part) => typeof part === 'string').map((part) => this.#list(part))
      lists.at(-1)?.lastOf.push({ rule, lists })
    }
  }

  /** The rules for which `words` has all the words of a phrase from each list. Mostly there is none. */
  candidatesIn(words: Word[]): Set<Rule> {
    const search = ++this.#searches
    const seen: Term<Rule>[] = []
    for (const { id } of words) {
      const term = this.#termsById[id] as Term<Rule>
      if (term.lastSeenIn === search) continue
      term.lastSeenIn = search
      seen.push(term)
    }
    const present: List<Rule>[] = []
    for (const term of seen) {
      for (const { list, terms } of term.longestOf) {
        if (list.lastSeenIn === search || !allSeenIn(search, terms)) continue
        list.lastSeenIn = search
        present.push(list)
      }
    }
    const candidates = new Set<Rule>()
    for (const list of present) {
      for (const { rule, lists } of list.lastOf) if (allSeenIn(search, lists)) candidates.add(rule)
    }
    return candidates
  }

  /** Reports matches in the order in which they start. */
  find(allWords: Word[], candidates: Set<Rule>, report: (rule: Rule, match: Match) => void): void {
    if (candidates.size === 0) return
    const text = this.#textOf(allWords)
    const { words, terms } = text
    for (let from = 0; from < words.length; from++) {
      for (const { rule, steps } of (terms[from] as Term<Rule>).starts) {
        const to = candidates.has(rule) && endOfMatch(steps, 0, text, from)
        if (to) report(rule, { words, from, to })
      }
    }
  }

  /** Only the first few of a run of determiners are kept, which bounds the work of crossing a gap. */
  #textOf(allWords: Word[]): Text<Rule> {
    const text: Text<Rule> = { words: [], terms: [] }
    let run = 0
    for (const word of allWords) {
      const term = this.#termsById[word.id] as Term<Rule>
      run = term.isDeterminer ? run + 1 : 0
      if (run > maxDeterminers) continue
      text.words.push(word)
      text.terms.push(term)
    }
    return text
  }

  #term(name: string): Term<Rule> {
    const term = this.#terms.get(name) ?? {
      isDeterminer: determiners.has(name),
      isConnective: connectives.has(name),
      tails: [],
      longestOf: [],
      lastSeenIn: 0,
      starts: [],
    }
    this.#terms.set(name, term)
    return term
  }

  #list(source: string): List<Rule> {
    const known = this.#lists.get(source)
    if (known) return known
    const list: List<Rule> = { index: this.#lists.size, firstTerms: new Set(), lastOf: [], lastSeenIn: 0 }
    for (const phrase of phrasesIn(source)) {
      const [first = '', ...tail] = phrase
      const term = this.#term(first)
      term.tails[list.index] = [...(term.tails[list.index] ?? []), tail]
      list.firstTerms.add(term)
      const longest = phrase.reduce((one, other) => (other.length >= one.length ? other : one))
      this.#term(longest).longestOf.push({ list, terms: phrase.map((name) => this.#term(name)) })
    }
    this.#lists.set(source, list)
    return list
  }
}
