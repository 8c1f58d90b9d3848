import { Break, type Word } from './read-words.ts'

/** Stands in a pattern where the clause must end. */
export const clauseEnd = Symbol('clause end')

export type Step = { list: number } | { gap: number } | typeof clauseEnd

/** Holds the number of the latest search that met it, so that nothing need be cleared between searches. */
export type Seen = { lastSeenIn: number }

/** The phrases that may stand at one place in a pattern. */
export type List<Rule> = Seen & {
  index: number
  firstTerms: Set<Term<Rule>>
  /** The rules whose last list this is, each with all its lists. */
  lastOf: { rule: Rule; lists: Seen[] }[]
}

/** What the patterns make of one word, so that matching needs no look-up by name. */
export type Term<Rule = unknown> = Seen & {
  isDeterminer: boolean
  isConnective: boolean
  /** For each list, the rest of each of its phrases that this word starts, longest first. */
  tails: (string[][] | undefined)[]
  /** The phrases in which this word is the longest, and so probably the rarest. */
  longestOf: { list: List<Rule>; terms: Term<Rule>[] }[]
  starts: { rule: Rule; steps: Step[] }[]
}

export type Text<Rule = unknown> = { words: Word[]; terms: Term<Rule>[] }

function follows(tail: string[], words: Word[], at: number): boolean {
  for (let offset = 0; offset < tail.length; offset++) {
    if (words[at + offset]?.name !== tail[offset]) return false
  }
  return true
}

/** Where a match of the steps from `index` on ends, or 0 if there is none. */
export function endOfMatch(steps: Step[], index: number, text: Text, at: number): number {
  if (index === steps.length) return at
  const step = steps[index] as Step
  if (step === clauseEnd) return text.words[at]?.breakBefore === Break.none ? 0 : at
  if ('gap' in step) return endAfterGap(steps, index + 1, text, at, step.gap)

  const tails = text.terms[at]?.tails[step.list]
  if (!tails) return 0
  for (const tail of tails) {
    const end = follows(tail, text.words, at + 1) && endOfMatch(steps, index + 1, text, at + 1 + tail.length)
    if (end) return end
  }
  return 0
}

function endAfterGap(steps: Step[], index: number, text: Text, start: number, gap: number): number {
  const { words, terms } = text
  for (let at = start, left = gap; left >= 0 && at < words.length; at++) {
    const term = terms[at] as Term
    const startsSentence = (words[at] as Word).breakBefore === Break.sentence
    const followsDeterminer = (terms[at - 1] as Term).isDeterminer
    if (startsSentence && at > start && !followsDeterminer) break

    const end = endOfMatch(steps, index, text, at)
    if (end) return end
    if (term.isDeterminer) continue
    // "Any and all" is no new clause.
    if (startsSentence || (term.isConnective && !(followsDeterminer && terms[at + 1]?.isDeterminer))) break
    left--
  }
  return 0
}
