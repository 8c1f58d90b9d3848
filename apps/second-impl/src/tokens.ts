import { WHITESPACE } from './text.ts'

const WHITESPACE_RUN = new RegExp(`[${WHITESPACE}]+`, 'g')
const LONG_MARK_RUN = /[\p{M}\uff9e\uff9f]{30}(?=[\p{M}\uff9e\uff9f])/gu
const TOKEN = /[\p{L}\p{N}_]+|./gsu

/** The five steps that come before the screen's patterns. */
export const prepare = (text: string): string =>
  text
    // Normalising sorts each run of combining marks in quadratic time, so long runs are broken up first,
    // as in the stream-safe format of UAX #15. The first step under "Patterns" allows that.
    .replace(LONG_MARK_RUN, '$&\u034f')
    .normalize('NFKC')
    .replace(/\xad|\u200b|\u200c|\u200d|\u2060|\ufeff/g, '')
    .replace(/[\u2018\u2019]/g, "'")
    .replace(WHITESPACE_RUN, (run) => (run.includes('\n') ? '\n' : ' '))
    .toLowerCase()

/** A token is a whole run of word characters, or one other character. Word boundaries thus need no rule. */
export const tokensOf = (text: string): string[] => text.match(TOKEN) ?? []
