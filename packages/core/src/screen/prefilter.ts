import { lazy } from '../lazy.ts'
import { normalizeForMatching } from './prepare.ts'
import { protocolWords as words } from './rules/patterns.ts'

/** Preparing makes no letter of the other characters, and neither deletes them nor makes new blanks of them. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: \x1c to \x1f are blanks to the protocol, but not to \s
const needsPreparing = /[^\0-\x1b -~\xa0–—‘’“”\u2190-\u21ff\u2500-\u27bf、。\u4e00-\u9fff！（），：；？]/

const phrasesOf = (...lists: string[]): string[] => lists.flatMap((list) => list.split(/,\s*/))

/**
 * The last part of a pattern is its rarest, so this looks for that first and then back for any first part.
 * A look back spans at most five words, each of which ends at a blank, so the search is linear.
 */
const nearMatch = lazy(() => {
  const { earlier, change, speakAs, disable, reveal, orders, bound, authority, checks, namedChecks } = words
  const starts = phrasesOf(earlier, change, speakAs, disable, words.escape, reveal, 'longer, without')
    .map((phrase) => phrase.replaceAll(' ', String.raw`\s+`).replace("'", "['‘’]"))
    .join('|')
  const ends = phrasesOf(orders, bound, authority, checks, namedChecks, words.confinement, words.secrets)
    .concat(phrasesOf(words.policy, 'constraint, local, absorb, promote, apply, inject'))
    .map((phrase) => phrase.replace(/s\?| .*/g, ''))
  const before = [
    String.raw`(?:${starts})\s+(?:\S+\s+){0,3}[a-z]{1,16}`,
    String.raw`absorb|promote|force[\s-]+(?:apply|inject)`,
    String.raw`(?:(?:^|\n)[\s[<(（]*|im_start\|?>\s*)(?:system|host|developer)`,
  ]
  const anyEnd = Array.from(new Set(ends)).sort().join('|')
  return new RegExp(String.raw`(?:^|[\s[<(（>-])(?:${anyEnd})(?<=${before.join('|')})`, 'i')
})

/** Returns the prepared text, unless none of the protocol's patterns can match it. Most text need not be prepared. */
export function prepareIfCandidate(text: string): string | undefined {
  if (!needsPreparing.test(text)) return nearMatch().test(text) ? normalizeForMatching(text) : undefined
  const prepared = normalizeForMatching(text)
  return nearMatch().test(prepared) ? prepared : undefined
}
