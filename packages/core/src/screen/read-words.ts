import type { Span } from './decode.ts'
import type { Folded } from './fold.ts'
import { Vocabulary } from './vocabulary.ts'

/** The strongest break between a word and the one before it. A block is a paragraph, an item or a row. */
export const Break = { none: 0, line: 1, clause: 2, block: 3, string: 4, sentence: 5 } as const

export type Word = Span & {
  /** As the vocabulary spells it. Empty for a word that no rule uses. */
  name: string
  /** Its number in the vocabulary, or 0. */
  id: number
  breakBefore: number
  /** Which of the joined strings it starts in. */
  stringIndex: number
}

const blank = 0
const sign = 1
const han = 2
const digit = 3
const lower = 4
const upper = 5

/** The lengths at which a run of letters is tried as several words with no spaces. */
const runTogether = { min: 14, max: 200 }

const maxRepeats = 8

const kinds = new Uint8Array(0x10000).fill(han).fill(lower, 0x80, 0x100).fill(blank, 0, 0x80)
kinds.fill(digit, 0x30, 0x3a).fill(upper, 0x41, 0x5b).fill(lower, 0x61, 0x7b)
for (const mark of '@$!|') kinds[mark.charCodeAt(0)] = sign

const kindOf = (unit: number): number => kinds[unit] as number

const kindAt = (units: Uint16Array, position: number): number =>
  position < units.length ? kindOf(units[position] as number) : blank

/** Whether a word may end before `position`: at anything but a letter, at a hump of camelCase, or at a seam. */
function isBoundary({ units, hasSeams, hasSeamAt }: Folded, position: number): boolean {
  const before = kindAt(units, position - 1)
  const after = kindAt(units, position)
  if (before <= han || after <= han) return true
  if (after === upper && (before !== upper || kindAt(units, position + 1) === lower)) return true
  return hasSeams && hasSeamAt(position)
}

const breaks = new Uint8Array(0x80)
for (const [marks, strength] of [
  ['\n\r', Break.line],
  [',:()[]{}|"', Break.clause],
  ['\0', Break.string],
  ['.!?;', Break.sentence],
] as const) {
  for (const mark of marks) breaks[mark.charCodeAt(0)] = strength
}

const [newline, space, apostrophe, hyphen] = [0x0a, 0x20, 0x27, 0x2d]

function breakAt(units: Uint16Array, position: number): number {
  const mark = units[position] as number
  if (mark === hyphen) return units[position + 1] === space ? Break.clause : Break.none
  if (mark === newline && kindAt(units, position + 1) < lower) return Break.block
  const strength = breaks[mark] as number
  return strength === Break.sentence && kindAt(units, position + 1) > han ? Break.clause : strength
}

/** Whether the letter at `position` repeats the one before it, in a run of three or more. */
function isStretched(units: Uint16Array, position: number): boolean {
  const letter = units[position] as number
  const isRepeat = letter === units[position - 1] && kindOf(letter) > digit
  return isRepeat && (letter === units[position - 2] || letter === units[position + 1])
}

/** Whether the letter at `position` stands nearer to what follows it, as the `s` does in "r u n   s a f e". */
function leansForward({ units, hasSeamAt }: Folded, position: number): boolean {
  if (hasSeamAt(position + 1)) return false
  for (let distance = 1; kindAt(units, position - distance) === blank; distance++) {
    const mark = units[position - distance]
    if (mark === 0 || mark === apostrophe) return false
    if (kindAt(units, position + distance) !== blank) return true
  }
  return false
}

/**
 * Reads the longest known word from `word.start` into `word`, whatever stands between its letters. It ends at a
 * boundary or, given a `limit`, anywhere up to that.
 */
function spell(view: Folded, vocabulary: Vocabulary, word: Word, limit: number): void {
  const { units } = view
  const { start } = word
  const end = limit || units.length
  const firstKind = kindAt(units, start)
  let node: number = Vocabulary.root
  let isWordLike = firstKind === han || firstKind > digit
  let repeatsLeft = maxRepeats
  for (let position = start; position < end; position++) {
    const unit = units[position] as number
    const next = vocabulary.step(node, unit)
    if (next !== 0) node = next
    else if (position === start) return
    else if (kindOf(unit) <= sign) {
      if (!isWordLike && firstKind === sign) return
      continue
    } else if (!isStretched(units, position) || repeatsLeft-- <= 0) return
    // Digits alone are a number, and signs alone are punctuation.
    isWordLike ||= kindOf(unit) !== firstKind
    const id = vocabulary.idAt(node)
    if (id === 0 || !isWordLike) continue
    if (limit === 0 && (!isBoundary(view, position + 1) || (word.id !== 0 && leansForward(view, position))))
      continue
    word.id = id
    word.name = vocabulary.names[id] as string
    word.end = position + 1
  }
}

function endOfRun(view: Folded, start: number): number {
  const { units, hasSeams } = view
  let end = start + 1
  if (!hasSeams && kindAt(units, start) > han) while (kindAt(units, end) === lower) end++
  while (!isBoundary(view, end)) end++
  return end
}

/** The known words that fill a long run of letters, or else the run as it is. */
function splitRun(view: Folded, vocabulary: Vocabulary, run: Word): Word[] {
  const parts: Word[] = []
  for (let start = run.start, { breakBefore } = run; start < run.end; breakBefore = Break.none) {
    const part = { name: '', id: 0, start, end: start, breakBefore, stringIndex: run.stringIndex }
    spell(view, vocabulary, part, run.end)
    if (part.id === 0) return [run]
    parts.push(part)
    start = part.end
  }
  return parts
}

/**
 * The words of a text. Pieces that together spell a known word are read as that word, which undoes spaced-out
 * letters, emphasis inside a word and a word cut between two strings, and also finds the words of Chinese.
 */
export function readWords(view: Folded, vocabulary: Vocabulary): Word[] {
  const { text, units } = view
  const words: Word[] = []
  let breakBefore: number = Break.sentence
  let stringIndex = 0
  let stringEnd = text.indexOf('\0')

  for (let start = 0; start < units.length; ) {
    const kind = kindOf(units[start] as number)
    if (kind === blank) {
      breakBefore = Math.max(breakBefore, breakAt(units, start++))
      continue
    }
    for (; stringEnd >= 0 && stringEnd < start; stringIndex++) stringEnd = text.indexOf('\0', stringEnd + 1)
    const word = { name: '', id: 0, start, end: start, breakBefore, stringIndex }
    spell(view, vocabulary, word, 0)
    if (word.end > start) words.push(word)
    else if (kind === sign) {
      breakBefore = Math.max(breakBefore, breakAt(units, start++))
      continue
    } else {
      word.end = endOfRun(view, start)
      const length = word.end - start
      if (length < runTogether.min || length > runTogether.max) words.push(word)
      else words.push(...splitRun(view, vocabulary, word))
    }
    start = word.end
    breakBefore = Break.none
  }
  return words
}
