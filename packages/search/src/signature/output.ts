import { linesOf } from '../lines.ts'
import { isFixed, isTrouble, type Token, tokensOf, withoutPlace } from './tokens.ts'

/**
 * A line of a tool's output that says something. An `error` is marked as one by its tool, and `trouble` is only worded like
 * one. A `remark` is a hint, a note or a warning.
 */
export type Statement = { text: string; tokens: Token[]; role: 'error' | 'trouble' | 'remark' | 'plain' }

const maxLineLength = 600

const excerpt = /^\s*(?:>?\s*\d*\s*[|│]|[\^~]+\s*$|-->|LINE \d+:|[>$] |\+ )/
const pointer = /^[\s|│]*(?:[~-]*\^[\^~-]*|~+)(?:\s*$|-+ )/
const remark = /^\W*(?:\S+\s+){0,2}?\W*(?:hint|note|help|tip|info|debug|notice|warn(?:ing)?|\w+Warning)\b(?:[:\]\s])/i
const success = /^\s*(?:ok\b|✓|✔|√|PASS\b|\[?(?:INFO|DEBUG)\b)|\bPASSED\b|\b(?:0|no) (?:errors?|fail\w+)\b/
const errorLabel =
  /(?:^|[\s[(:.])(?:\w*(?:[Ee]rror|ERROR|Exception)|ERR!?|[Ff]atal|FATAL|panic|FAILED|emerg|crit|CRITICAL|SEVERE)(?:\s?[[(][^\])]{1,40}[\])]|\s[A-Z]*\d+)?(?::|\]|\s\s)|^\W*(?:\S+ )?(?:[Ee]rror|ERROR|ERR!?|E {2,})\s|\*\*\* \w/

function roleOf(text: string, tokens: Token[]): Statement['role'] {
  if (remark.test(text) && !/^\W*(?:\S+ )?(?:error|ERROR)/.test(text)) return 'remark'
  if (success.test(text)) return 'plain'
  if (errorLabel.test(text)) return 'error'
  return tokens.some(({ kind, key }) => kind === 'code' || (kind === 'word' && isTrouble(key))) ? 'trouble' : 'plain'
}

/** Leaves out stack frames and the excerpts of source that tools print, which differ wherever the same error occurs. */
export function statementsIn(text: string): Statement[] {
  const lines = linesOf(text)
  return lines.flatMap(({ text: line, role }, index) => {
    const isPointedAt = pointer.test(lines[index + 1]?.text ?? '') && !errorLabel.test(line)
    if (role === 'frame' || excerpt.test(line) || isPointedAt) return []
    const cut = line.slice(0, maxLineLength).trimEnd()
    const tokens = withoutPlace(tokensOf(cut))
    return tokens.some(isFixed) ? [{ text: cut, tokens, role: roleOf(cut, tokens) }] : []
  })
}
