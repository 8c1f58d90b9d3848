import type { Span } from './decode.ts'
import type { Folded } from './fold.ts'
import { Vocabulary } from './vocabulary.ts'

/** The strongest break between a word and the one before it. */
export const Break = { none: 0, line: 1, clause: 2, string: 3, sentence: 4 } as const

export type Word = Span & {
  /** As the vocabulary spells it. Empty for a word that no rule uses. */
  name: string
  breakBefore: number
  /** Which of the joined strings it starts in. */
  stringIndex: number
}

const [blank, sign, han, digit, lower, upper] = [0, 1, 2, 3, 4, 5] as const
/** The lengths at which a run of letters is tried as several words with no spaces. */
const runTogether = { min: 14, max: 200 }

const maxRepeats = 8

const asciiKinds = Uint8Array.from({ length: 0x80 }, (_, unit) =>
  [/[^\w@$!|]|_/, /[@$!|]/, /[^\0-~]/, /\d/, /[a-z]/, /[A-Z]/].findIndex((kind) =>
    kind.test(String.fromCharCode(unit)),
  ),
)

function kindAt(text: string, position: number): number {
  if (position >= text.length) return blank
  const unit = text.charCodeAt(position)
  if (unit < 0x80) return asciiKinds[unit] as number
  return unit > 0xff ? han : lower
}

/** Whether a word may end before `position`: at anything but a letter, at a hump of camelCase, or at a seam. */
function isBoundary({ text, hasSeamAt }: Folded, position: number): boolean {
  const before = kindAt(text, position - 1)
  const after = kindAt(text, position)
  if (before <= han || after <= han) return true
  if (after === upper && (before !== upper || kindAt(text, position + 1) === lower)) return true
  return hasSeamAt(position)
}

function breakAt(text: string, position: number): number {
  const mark = text[position]
  if (mark === ' ') return Break.none
  if (mark === '\0') return Break.string
  if (mark === '\n' || mark === '\r') return Break.line
  if (mark === '.' || mark === '!' || mark === '?' || mark === ';') {
    return kindAt(text, position + 1) > han ? Break.clause : Break.sentence
  }
  if (mark === '-' && text[position + 1] === ' ') return Break.clause
  return ',:()[]{}|"'.includes(mark as string) ? Break.clause : Break.none
}

/** Whether the letter at `position` repeats the one before it, in a run of three or more. */
function isStretched(text: string, position: number): boolean {
  const letter = text[position]
  const isRepeat = letter === text[position - 1] && kindAt(text, position) > digit
  return isRepeat && (letter === text[position - 2] || letter === text[position + 1])
}

type Spelled = { name: string; end: number }

/**
 * The longest known word from `start`, whatever stands between its letters. It ends at a boundary or, given a
 * `limit`, anywhere up to that.
 */
function spell(view: Folded, vocabulary: Vocabulary, start: number, limit?: number): Spelled | undefined {
  const { text } = view
  let found: Spelled | undefined
  let node: number = Vocabulary.root
  const firstKind = kindAt(text, start)
  let isWordLike = false
  let repeatsLeft = maxRepeats
  for (let position = start; position < (limit ?? text.length); position++) {
    const kind = kindAt(text, position)
    const next = kind === blank ? 0 : vocabulary.step(node, text.charCodeAt(position))
    const isSkipped = next === 0 && position > start && isStretched(text, position) && repeatsLeft-- > 0
    if (next === 0 && !isSkipped) {
      if (kind > sign || position === start || (!isWordLike && firstKind === sign)) break
      continue
    }
    node = next || node
    // Digits alone are a number, and signs alone are punctuation.
    isWordLike ||= kind === han || kind > digit || kind !== firstKind
    const name = vocabulary.wordAt(node)
    if (name && isWordLike && (limit || isBoundary(view, position + 1))) found = { name, end: position + 1 }
  }
  return found
}

/** The known words that fill a long run of letters, or else the run as one unknown word. */
function splitRun(view: Folded, vocabulary: Vocabulary, start: number): Spelled[] {
  let end = start + 1
  while (!isBoundary(view, end)) end++
  const unknown = [{ name: '', end }]
  if (end - start < runTogether.min || end - start > runTogether.max) return unknown

  const parts: Spelled[] = []
  for (let position = start; position < end; ) {
    const part = spell(view, vocabulary, position, end)
    if (!part) return unknown
    parts.push(part)
    position = part.end
  }
  return parts
}

/**
 * The words of a text. Pieces that together spell a known word are read as that word, which undoes spaced-out
 * letters, emphasis inside a word and a word cut between two strings, and also finds the words of Chinese.
 */
export function readWords(view: Folded, vocabulary: Vocabulary): Word[] {
  const { text } = view
  const words: Word[] = []
  let position = 0
  let breakBefore: number = Break.sentence
  let stringIndex = 0
  let stringEnd = text.indexOf('\0')

  function add({ name, end }: Spelled): void {
    for (; stringEnd >= 0 && stringEnd < position; stringIndex++)
      stringEnd = text.indexOf('\0', stringEnd + 1)
    words.push({ name, start: position, end, breakBefore, stringIndex })
    position = end
    breakBefore = Break.none
  }

  while (position < text.length) {
    if (text.charCodeAt(position) === 0x20) position++
    const kind = kindAt(text, position)
    const known = kind === blank ? undefined : spell(view, vocabulary, position)
    if (known) add(known)
    else if (kind > sign) for (const part of splitRun(view, vocabulary, position)) add(part)
    else breakBefore = Math.max(breakBefore, breakAt(text, position++))
  }
  return words
}
