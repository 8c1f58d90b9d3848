import { blankCharacters } from '../text.ts'

// Normalising sorts each run of combining marks in quadratic time. No script needs a run this long (UAX #15).
const mark = String.raw`[\p{M}\uff9e\uff9f]`
const longMarkRun = new RegExp(`(${mark}(?<!${mark}{2})${mark}{29})${mark}+`, 'gu')
/** Testing for a mark is slow, and there is none below U+0300. */
const mayHoldLongMarkRun = /[^\0-\u02ff]{31,}/g
const invisible = /\u200b|\u200c|\u200d|\u2060|\ufeff|\xad/g
const blankRun = new RegExp(`[${blankCharacters}]{2,}|(?! )[${blankCharacters}]`, 'g')

/** Applies a Unicode normalization form in linear time. */
export function normalizeUnicode(text: string, form: 'NFKC' | 'NFKD' = 'NFKC'): string {
  return text.replace(mayHoldLongMarkRun, (run) => run.replace(longMarkRun, '$1')).normalize(form)
}

/**
 * Text as the protocol's patterns read it. Every run of whitespace ends up as one space or one newline,
 * which matches the same phrases and leaves the patterns nothing to backtrack over.
 */
export function normalizeForMatching(text: string): string {
  return normalizeUnicode(text)
    .replace(invisible, '')
    .replace(/[\u2018\u2019]/g, "'")
    .replace(blankRun, (run) => (run.includes('\n') ? '\n' : ' '))
    .toLowerCase()
}
