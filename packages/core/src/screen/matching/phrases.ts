import type { Budget } from './budget.ts'
import { CandidateIndex } from './candidates.ts'
import { splitPhrases } from './lists.ts'
import { type clauseEnd, endOfMatch, Role, type Search, type Step, type Tails } from './match.ts'
import type { Vocabulary } from './vocabulary.ts'
import type { Words } from './words.ts'

/** Describes a comma-separated list of phrases, one of which must come next, or the most other words that may stand there. */
export type Pattern = readonly [string, ...(string | number | typeof clauseEnd)[]]

/** A gap does not count these, so padding an order with them hides nothing. */
const determiners = 'the a an of all any every each one'.split(' ')
/** A gap does not cross these, since the verb before them does not govern the noun after them. */
const connectives =
  'and but or if when then because that which to in on for from with by is are not follow use 并 然后 但 如果 按 后 时'.split(
    ' ',
  )
const maxDeterminers = 4

/** A long text has the words of most rules somewhere, so rules are ruled out afresh for each stretch of this many. */
const windowWords = 256
const stepsToWeighRule = 8

export function wordsIn(patterns: Pattern[]): string[] {
  const lists = new Set(patterns.flat().filter((part) => typeof part === 'string'))
  const phrases = new Set(Array.from(lists, splitPhrases).flat())
  return [determiners, connectives, ...phrases].flat()
}

/** Returns the largest number of words that a match can cover. */
function reachOf(pattern: Pattern): number {
  let reach = 0
  for (const part of pattern) {
    if (typeof part === 'number') reach += part + (part + 1) * maxDeterminers
    else if (typeof part === 'string')
      reach += splitPhrases(part).reduce((most, { length }) => Math.max(most, length), 0)
  }
  return reach
}

/** A match covers the words from `from` up to but not including `to`. */
export type Match = { words: Words; from: number; to: number }

type Report<Rule> = (rule: Rule, match: Match) => void

type Compiled<Rule> = { rule: Rule; steps: Step[]; first: Tails }

/** Reports the matches that start from `start` up to `end`. */
function findFrom<Rule>(
  start: number,
  end: number,
  rules: Compiled<Rule>[],
  search: Search,
  report: Report<Rule>,
): void {
  const { words, budget } = search
  const byFirstWord = new Map<number, Compiled<Rule>[]>()
  for (let from = start; from < end && !budget.isSpent; from++) {
    const id = words.id(from)
    if (id === 0) continue
    let starting = byFirstWord.get(id)
    if (!starting) {
      starting = rules.filter(({ first }) => first.has(id))
      byFirstWord.set(id, starting)
      budget.spend(rules.length)
    }
    for (const { rule, steps } of starting) {
      const to = endOfMatch(steps, 0, search, from)
      if (to) report(rule, { words, from, to })
    }
  }
}

/** Some rules count only near others. `narrow` keeps those whose partners are among the rules that it is given. */
export type ProximityFilter<Rule> = { withinWords: number; narrow: (rules: Rule[]) => Rule[] }

/** Finds patterns in a list of words. A pattern is compiled only once some text has the words for it. */
export class PhraseFinder<Rule extends { pattern: Pattern }> {
  readonly #rules: Rule[]
  readonly #vocabulary: Vocabulary
  readonly #index: CandidateIndex
  readonly #company: ProximityFilter<Rule> | undefined
  readonly #roles: Uint8Array
  readonly #compiled = new Map<Rule, Compiled<Rule>>()
  readonly #tails = new Map<string, Tails>()

  /** `vocabulary` holds `wordsIn` the rules, and the words to search are read with it. */
  constructor(rules: Rule[], vocabulary: Vocabulary, company?: ProximityFilter<Rule>) {
    this.#company = company
    this.#rules = rules
    this.#vocabulary = vocabulary
    const lists = rules.map(({ pattern }) => pattern.filter((part) => typeof part === 'string'))
    this.#index = new CandidateIndex(lists, vocabulary)
    this.#roles = new Uint8Array(vocabulary.names.length)
    for (const name of determiners) this.#roles[vocabulary.idOf(name)] = Role.determiner
    for (const name of connectives) this.#roles[vocabulary.idOf(name)] = Role.connective
  }

  /** Returns the rules, in order, whose words are all among these. No other can match. */
  candidatesIn(words: Words, from = 0, to = words.length): Rule[] {
    const rules = this.#index.patternsIn(words, from, to).map((index) => this.#rules[index] as Rule)
    return this.#company?.narrow(rules) ?? rules
  }

  /** Reports matches in the order in which they start, and then of the rules, until `budget` is spent. */
  find(allWords: Words, candidates: Rule[], budget: Budget, report: Report<Rule>): void {
    if (candidates.length === 0 || budget.isSpent) return
    const words = this.#withFewDeterminers(allWords)
    const search = { words, roles: this.#roles, budget }
    const wanted = new Set(candidates)
    const context = this.#company?.withinWords ?? 0
    const reach =
      words.length > windowWords ? Math.max(...candidates.map(({ pattern }) => reachOf(pattern))) : 0
    for (let start = 0; start < words.length && !budget.isSpent; start += windowWords) {
      const end = Math.min(start + windowWords, words.length)
      const near =
        words.length > windowWords
          ? this.candidatesIn(words, start - context, end + context + reach)
          : candidates
      budget.spend(near.length * stepsToWeighRule)
      const possible = near.filter((rule) => wanted.has(rule)).map((rule) => this.#compile(rule))
      if (possible.length > 0) findFrom(start, end, possible, search, report)
    }
  }

  /** Only the first few of a run of determiners are kept, which bounds the work of crossing a gap. */
  #withFewDeterminers(words: Words): Words {
    const excess: number[] = []
    for (let at = 0, run = 0; at < words.length; at++) {
      run = this.#roles[words.id(at)] === Role.determiner ? run + 1 : 0
      if (run > maxDeterminers) excess.push(at)
    }
    return words.without(excess)
  }

  #compile(rule: Rule): Compiled<Rule> {
    const known = this.#compiled.get(rule)
    if (known) return known
    const { pattern } = rule
    const compiled = {
      rule,
      steps: pattern.map((part) => (typeof part === 'string' ? this.#tailsOf(part) : part)),
      first: this.#tailsOf(pattern[0]),
    }
    this.#compiled.set(rule, compiled)
    return compiled
  }

  #tailsOf(list: string): Tails {
    const known = this.#tails.get(list)
    if (known) return known
    const tails: Tails = new Map()
    for (const phrase of splitPhrases(list).toSorted((a, b) => b.length - a.length)) {
      const [first = 0, ...tail] = phrase.map((name) => this.#vocabulary.idOf(name))
      tails.set(first, [...(tails.get(first) ?? []), tail])
    }
    this.#tails.set(list, tails)
    return tails
  }
}
