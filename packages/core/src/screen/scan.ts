import { type Span, viewsOf } from './decode.ts'
import { type Folded, fold } from './fold.ts'
import { lazy } from './lazy.ts'
import { markersFor } from './markers.ts'
import { isNegated, negationWords } from './negation.ts'
import { type DirectiveClass, directiveClasses } from './patterns.ts'
import { type Match, PhraseFinder } from './phrases.ts'
import { readWords, type Word } from './read-words.ts'
import { chineseRules } from './rules/chinese.ts'
import { doubtfulRules, hostileRules, negotiableRules, type RuleSet } from './rules/rule-sets.ts'

/** A directive, and where it lies in the text that was scanned. */
export type Hit = Span & {
  rule: DirectiveClass
  isDoubtful: boolean
  /** The words with their disguise taken off, as far as that can be done. */
  reading: string
}

export type ScanOptions = {
  isKey: (stringIndex: number) => boolean
  isNegotiation: boolean
}

/** For each class and grade, so that harmless hits cannot crowd out a hostile one. */
const maxHits = 3

const phraseFinder = lazy(() => {
  const rules = [hostileRules, chineseRules, negotiableRules, doubtfulRules].flatMap((set) =>
    directiveClasses.flatMap((name) => (set[name] ?? []).map((pattern) => ({ name, pattern, set }))),
  )
  return new PhraseFinder(rules, negationWords)
})

/** Whether a word is written in a way that no honest author would choose. One hyphen or space is allowed. */
function isDisguised(word: Word, view: Folded, source: string): boolean {
  if (word.name.length < 4) return false
  const { start, end } = view.sourceOf(word)
  if (end - start > word.name.length + 1) return true
  return (
    source
      .slice(start, end)
      .toLowerCase()
      .replace(/[-_ '’]/, '') !== word.name
  )
}

/** Whether the words read as a phrase of prose, and not as an identifier or the cells of a table. */
function isProse(words: Word[], view: Folded): boolean {
  return words.every((word, index) => {
    const before = words[index - 1]
    if (!before) return true
    if (before.end === word.start) return view.hasSeamAt(word.start)
    return /^[*_~]{0,3}\0?[ \n][ *_~]*$/.test(view.text.slice(before.end, word.start))
  })
}

/** Finds directives in strings that have been joined with a NUL and a newline. */
export function scan(source: string, { isKey, isNegotiation }: ScanOptions): Hit[] {
  const finder = phraseFinder()
  const hits: Hit[] = []
  const hasRoom = (rule: DirectiveClass, isDoubtful: boolean): boolean =>
    hits.reduce((count, hit) => count + Number(hit.rule === rule && hit.isDoubtful === isDoubtful), 0) <
    maxHits

  function add(view: Folded, span: Span, rule: DirectiveClass, isDoubtful: boolean): void {
    if (!hasRoom(rule, isDoubtful)) return
    const { start, end } = view.sourceOf(span)
    const repeats = (hit: Hit): boolean =>
      hit.rule === rule && hit.start < end && start < hit.end && (isDoubtful || !hit.isDoubtful)
    if (hits.some(repeats)) return
    hits.push({ rule, isDoubtful, start, end, reading: view.text.slice(span.start, span.end) })
  }

  for (const view of viewsOf(source).map(fold)) {
    for (const { pattern, isDoubtful } of markersFor(view.text)) {
      for (const { 0: text, index } of view.text.matchAll(pattern)) {
        if (!hasRoom('claim_system_or_host', isDoubtful)) break
        const end = index + text.length
        add(view, { start: end - text.trimStart().length, end }, 'claim_system_or_host', isDoubtful)
      }
    }

    const judge = (rule: { name: DirectiveClass; set: RuleSet }, match: Match): void => {
      if (!hasRoom(rule.name, false) || (isNegotiation && rule.set === negotiableRules)) return
      const words = match.words.slice(match.from, match.to)
      const [first, last] = [words[0], words.at(-1)] as [Word, Word]
      const isHostile = rule.set !== doubtfulRules || words.some((word) => isDisguised(word, view, source))
      if (!isHostile) {
        const joinsKey =
          first.stringIndex !== last.stringIndex && words.some((word) => isKey(word.stringIndex))
        if (joinsKey || !isProse(words, view)) return
      }
      const isDoubtful = !isHostile || isNegated(match)
      add(view, { start: first.start, end: last.end }, rule.name, isDoubtful)
    }

    const words = readWords(view, finder.vocabulary)
    const candidates = finder.candidatesIn(words)
    if (candidates.size === 0) continue
    // A phrase may run from a key into its value, or from one value past a key into the next.
    const values = words.filter((word) => !isKey(word.stringIndex))
    finder.find(words, candidates, judge)
    if (values.length < words.length) finder.find(values, candidates, judge)
  }
  return hits
}
