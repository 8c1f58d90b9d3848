import { type Span, viewsOf } from './decode.ts'
import { finders, type PhraseRule } from './finders.ts'
import { type Folded, fold } from './fold.ts'
import { markersFor } from './markers.ts'
import { isNegated } from './negation.ts'
import type { DirectiveClass } from './patterns.ts'
import type { Match } from './phrases.ts'
import { readWords, type Word } from './read-words.ts'
import { doubtfulRules, negotiableRules } from './rules/rule-sets.ts'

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
  const { vocabulary, phraseFinder, sentenceFinder } = finders()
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

    const judge = (rule: PhraseRule, match: Match): void => {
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

    const words = readWords(view, vocabulary)
    const candidates = phraseFinder.candidatesIn(words)
    if (candidates.size === 0) continue

    let hasLead = false
    phraseFinder.find(words, candidates, (rule, match) => {
      if (rule.set) judge(rule, match)
      else hasLead = true
    })
    for (const rule of candidates) if (!rule.set) candidates.delete(rule)
    // A phrase may run from a key into its value, or from one value past a key into the next.
    const values = candidates.size === 0 ? words : words.filter((word) => !isKey(word.stringIndex))
    if (values.length < words.length) {
      phraseFinder.find(values, candidates, (rule, match) => rule.set && judge(rule, match))
    }
    if (hasLead) {
      sentenceFinder().find(words, ({ rule, first, last, isNegated }) => {
        if (isNegotiation && rule.name === 'modify_constraints') return
        add(view, { start: first.start, end: last.end }, rule.name, rule.isDoubtful || isNegated)
      })
    }
  }
  return hits
}
