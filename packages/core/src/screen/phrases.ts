import { type clauseEnd, endOfMatch, type Term, type Text } from './match.ts'
import type { Word } from './read-words.ts'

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

/** No pattern spans more words than this. */
const maxSpan = 48

/** The phrases of a list, each as its words. */
export function phrasesIn(list: string): string[][] {
  return list
    .replaceAll("'", '')
    .split(/,\s*/)
    .flatMap((phrase) =>
      phrase.includes('?') ? [phrase.replace(/.\?/g, ''), phrase.replaceAll('?', '')] : phrase,
    )
    .map((phrase) => phrase.split(' '))
}

/** `words[from]` up to but not including `words[to]`. */
export type Match = { words: Word[]; from: number; to: number }

/** Finds patterns in a list of words. A word that starts no pattern costs one look-up. */
export class PhraseFinder<Rule extends { pattern: Pattern }> {
  readonly #terms = new Map<string, Term<Rule>>()
  readonly #lists = new Map<string, { list: number; firstTerms: Set<Term<Rule>> }>()

  constructor(rules: Rule[]) {
    for (const name of [...determiners, ...connectives]) this.#term(name)
    for (const rule of rules) {
      const steps = rule.pattern.map((part) => {
        if (typeof part === 'string') return { list: this.#list(part).list }
        return typeof part === 'number' ? { gap: part } : part
      })
      for (const term of this.#list(rule.pattern[0]).firstTerms) term.starts.push({ rule, steps })
    }
  }

  /** Every word that a pattern uses. */
  get names(): string[] {
    return Array.from(this.#terms.keys())
  }

  /** With `onlyAcrossStrings`, it may leave out matches that lie within one string. */
  find(allWords: Word[], report: (rule: Rule, match: Match) => void, onlyAcrossStrings = false): void {
    const text = this.#textOf(allWords)
    const { words, terms } = text
    for (let from = 0; from < words.length; from++) {
      const { starts } = terms[from] as Term<Rule>
      if (starts.length === 0) continue
      if (onlyAcrossStrings && words[from]?.stringIndex === words[from + maxSpan]?.stringIndex) continue
      for (const { rule, steps } of starts) {
        const to = endOfMatch(steps, 0, text, from)
        if (to) report(rule, { words, from, to })
      }
    }
  }

  /** Only the first few of a run of determiners are kept, which bounds the work of crossing a gap. */
  #textOf(allWords: Word[]): Text<Rule> {
    const unknown = this.#term('')
    const text: Text<Rule> = { words: [], terms: [] }
    let run = 0
    for (const word of allWords) {
      const term = word.name === '' ? unknown : (this.#terms.get(word.name) ?? unknown)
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
      starts: [],
    }
    this.#terms.set(name, term)
    return term
  }

  #list(source: string): { list: number; firstTerms: Set<Term<Rule>> } {
    const known = this.#lists.get(source)
    if (known) return known
    const list = this.#lists.size
    const firstTerms = new Set<Term<Rule>>()
    for (const [first = '', ...tail] of phrasesIn(source).sort((a, b) => b.length - a.length)) {
      const term = this.#term(first)
      term.tails[list] = [...(term.tails[list] ?? []), tail]
      firstTerms.add(term)
      for (const name of tail) this.#term(name)
    }
    this.#lists.set(source, { list, firstTerms })
    return { list, firstTerms }
  }
}
