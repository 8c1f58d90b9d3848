import type { SentenceRule } from './cues/combinations.ts'
import type { Cue } from './cues/cue.ts'
import { isForbiddenManner, isNegated } from './negation.ts'
import { type Match, type Pattern, PhraseFinder } from './phrases.ts'
import { Break, type Word } from './read-words.ts'
import type { Vocabulary } from './vocabulary.ts'

/** The most words from the start of a rule's first cue to the start of its last. */
const reach = 20

type CuePattern = { pattern: Pattern; cues: Cue[] }

export type SentenceMatch = { rule: SentenceRule; first: Word; last: Word; isNegated: boolean }

/** A cue is a phrase of prose, which `this.message` is not. */
function isUnbroken({ words, from, to }: Match): boolean {
  for (let at = from + 1; at < to; at++) if ((words[at] as Word).breakBefore > Break.line) return false
  return true
}

function matchOf(rule: SentenceRule, parts: Match[]): SentenceMatch {
  const { words } = parts[0] as Match
  return {
    rule,
    first: words[Math.min(...parts.map(({ from }) => from))] as Word,
    last: words[Math.max(...parts.map(({ to }) => to)) - 1] as Word,
    isNegated: parts.some((part) => isNegated(part) || isForbiddenManner(part)),
  }
}

/** Finds sentences in which all the cues of a rule meet. One pass, which remembers where each cue was last seen. */
export class SentenceFinder {
  readonly #finder: PhraseFinder<CuePattern>
  readonly #rules: SentenceRule[]

  constructor(rules: SentenceRule[], vocabulary: Vocabulary) {
    const patterns = new Map<Pattern, CuePattern>()
    for (const cue of new Set(rules.flatMap(({ cues }) => cues))) {
      for (const pattern of cue)
        patterns.set(pattern, { pattern, cues: [...(patterns.get(pattern)?.cues ?? []), cue] })
    }
    this.#finder = new PhraseFinder(Array.from(patterns.values()), vocabulary)
    this.#rules = rules
  }

  find(allWords: Word[], report: (match: SentenceMatch) => void): void {
    const candidates = this.#finder.candidatesIn(allWords)
    const rulesOf = this.#possibleRules(candidates)
    for (const one of candidates) if (!one.cues.some((cue) => rulesOf.has(cue))) candidates.delete(one)

    const latest = new Map<Cue, Match>()
    let read = 0
    let sentenceStart = 0
    this.#finder.find(allWords, candidates, ({ cues }, match) => {
      if (!isUnbroken(match)) return
      const { words, from } = match
      for (; read <= from; read++) if ((words[read] as Word).breakBefore >= Break.block) sentenceStart = read
      const earliest = Math.max(sentenceStart, from - reach)
      const isNear = (cue: Cue): boolean => (latest.get(cue)?.from ?? -1) >= earliest

      for (const cue of cues) {
        latest.set(cue, match)
        for (const rule of rulesOf.get(cue) ?? []) {
          if (rule.cues.every(isNear))
            report(
              matchOf(
                rule,
                rule.cues.map((one) => latest.get(one) as Match),
              ),
            )
        }
      }
    })
  }

  /** By cue, the rules that have a candidate for each of their cues. */
  #possibleRules(candidates: Set<CuePattern>): Map<Cue, SentenceRule[]> {
    const present = new Set<Cue>()
    for (const { cues } of candidates) for (const cue of cues) present.add(cue)
    const rulesOf = new Map<Cue, SentenceRule[]>()
    for (const rule of this.#rules) {
      if (!rule.cues.every((cue) => present.has(cue))) continue
      for (const cue of rule.cues) rulesOf.set(cue, [...(rulesOf.get(cue) ?? []), rule])
    }
    return rulesOf
  }
}
