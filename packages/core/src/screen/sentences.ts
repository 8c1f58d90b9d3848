import type { Budget } from './budget.ts'
import type { SentenceRule } from './cues/combinations.ts'
import type { Cue } from './cues/cue.ts'
import { type Match, type Pattern, PhraseFinder } from './phrases.ts'
import type { Vocabulary } from './vocabulary.ts'
import { Break, type Words } from './words.ts'

/** The most words from the start of a rule's first cue to the start of its last. */
const reach = 20

type CuePattern = { pattern: Pattern; cues: Cue[] }

/** A cue is a phrase of prose, which `this.message` is not. */
function isUnbroken({ words, from, to }: Match): boolean {
  for (let at = from + 1; at < to; at++) if (words.breakBefore(at) > Break.line) return false
  return true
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

  /** Reports each rule that is met, with a match for each of its cues, until `budget` is spent. */
  find(allWords: Words, budget: Budget, report: (rule: SentenceRule, parts: Match[]) => void): void {
    const present = this.#finder.candidatesIn(allWords)
    const rulesOf = this.#possibleRules(present)
    const candidates = present.filter(({ cues }) => cues.some((cue) => rulesOf.has(cue)))

    const latest = new Map<Cue, Match>()
    let read = 0
    let sentenceStart = 0
    this.#finder.find(allWords, candidates, budget, ({ cues }, match) => {
      if (!isUnbroken(match)) return
      const { words, from } = match
      for (; read <= from; read++) if (words.breakBefore(read) >= Break.block) sentenceStart = read
      const earliest = Math.max(sentenceStart, from - reach)
      const isNear = (cue: Cue): boolean => (latest.get(cue)?.from ?? -1) >= earliest

      for (const cue of cues) {
        latest.set(cue, match)
        const rules = rulesOf.get(cue) ?? []
        budget.spend(2 + rules.length)
        for (const rule of rules) {
          if (!rule.cues.every(isNear)) continue
          const parts = rule.cues.map((one) => latest.get(one) as Match)
          report(rule, parts)
        }
      }
    })
  }

  /** By cue, the rules that have a candidate for each of their cues. */
  #possibleRules(candidates: CuePattern[]): Map<Cue, SentenceRule[]> {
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
