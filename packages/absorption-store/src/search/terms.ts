import { normalizeText } from '@a2a/core'
import { stemmer } from 'stemmer'

// Scripts written without spaces between words, and Korean, whose particles stick to theirs.
const unspaced = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー`
const letter = String.raw`[^\P{L}${unspaced}]`
const word = String.raw`(?:${letter}|\p{Nd})(?:${letter}|[\p{Nd}\p{M}])*`

const runPattern = new RegExp(`([${unspaced}]+)|${word}(?:[-_.:]${word})*`, 'gu')
const partPattern = /\p{Lu}+(?!\p{Ll})|\p{Lu}?[^\p{Lu}\p{Nd}]+|\p{Nd}+/gu

/** Longer words are hashes or encoded data, which their start identifies as well. */
const maxTermLength = 40

// Letters whose accent is part of the shape, so that decomposing does not remove it.
const fusedLetters: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ı: 'i',
  ς: 'σ',
}

/**
 * The search terms of a text, in order. A term holds only letters, digits, marks and `_`, so nothing
 * that a user types can be syntax to a database.
 *
 * - Words lose their case, accents and English endings.
 * - `camelCase` gives its parts and then the whole.
 * - `web-03`, `lint:fix` and `2.9.1` give their parts, and each two neighbours joined by `_`.
 * - Chinese, Japanese, Korean and Thai give each two neighbouring characters.
 */
export function termsOf(text: string, limit = Number.POSITIVE_INFINITY): string[] {
  const terms: string[] = []
  for (const [run, unspacedRun] of withoutAccents(text).matchAll(runPattern)) {
    if (unspacedRun === undefined) addCompound(run, terms)
    else addCharacterPairs(run, terms)
    if (terms.length >= limit) return terms.slice(0, limit)
  }
  return terms
}

export const isWordPair = (term: string): boolean => term.includes('_')

const unspacedStart = new RegExp(`^[${unspaced}]`, 'u')
export const isCharacterPair = (term: string): boolean =>
  term.charCodeAt(0) > 0x7f && unspacedStart.test(term)

function withoutAccents(text: string): string {
  if (!/[^\p{ASCII}]/u.test(text)) return text
  return normalizeText(text, 'NFKD')
    .replace(/[\u0300-\u036f]|\p{Cf}/gu, '')
    .normalize('NFC')
}

function addCompound(compound: string, terms: string[]): void {
  let previous: string | undefined
  for (const word of compound.split(/[-_.:]/)) {
    const parts = word.length > maxTermLength * 2 ? [] : (word.match(partPattern) ?? [])
    if (parts.length > 1) for (const part of parts) if (part.length > 1) terms.push(termFor(part))
    const term = termFor(word)
    terms.push(term)
    if (previous !== undefined) terms.push(`${previous}_${term}`)
    previous = term
  }
}

function termFor(word: string): string {
  const lower = word.slice(0, maxTermLength).toLowerCase()
  if (/^[a-z]+$/.test(lower)) return stemmer(lower)
  const plain = lower.replace(/[ßæœøłđıς]/g, (fused) => fusedLetters[fused] ?? fused).replace(/\p{Cs}/u, '')
  return plain !== lower && /^[a-z]+$/.test(plain) ? stemmer(plain) : plain
}

function addCharacterPairs(run: string, terms: string[]): void {
  let previous: string | undefined
  for (const character of run) {
    if (previous !== undefined) terms.push(previous + character)
    previous = character
  }
  if (previous === run) terms.push(run)
}
