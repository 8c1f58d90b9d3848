import { type Line, linesOf } from '../text/lines.ts'
import { isToolsOwn, isTroubleWord, type Token, thrownType, tokensOf } from './tokens.ts'

/**
 * A line of a tool's output that says something. An `error` is labelled as one by its tool, and `trouble` is only worded
 * like one. A `remark` is a hint, a note or a warning.
 */
export type Statement = {
  text: string
  tokens: Token[]
  role: 'error' | 'trouble' | 'remark' | 'plain'
  /** This is set if the line before reports trouble and ends in a colon, so that this one says what it is. */
  isContinuation?: boolean
}

export const maxLineLength = 600
const maxLines = 400_000

const excerpt =
  /^\s{0,40}(?:>?\s{0,8}\d*\s?[|│]|[\^~]+\s*$|-->|LINE \d+:|(?:raise|throw) \S+[(;]|throw new |[>$+] )/
const pointer = /^[\s|│]*(?:[~-]*\^[\^~-]*|~+)(?:\s*$|-+ )/
const remark =
  /^\W{0,40}(?!(?:\S+ )?error)(?:\S+\s+){0,2}?\W{0,4}(?:hint|note|help|tip|info|debug|notice|warn|\w*warning)[:\]\s]/i
/** A message about a line of a file reports trouble, whatever its words. */
const diagnostic = /^(?:\w+: )?\S+\.\w+:\d+(?::\d+)?: (?!in |In )\w\S* \S+ \S/
const success = /^\s*(?:ok\b|✓|✔|√|PASS\b)|\bPASSED\b|\b(?:0|no) (?:errors?|fail\w+)\b/

const labels = String.raw`\w*(?:[Ee]rror|ERROR|Exception)|ERR!?|[Ff]atal|FATAL|panic|FAILED|emerg|crit|CRITICAL|SEVERE`
const labelsCode = String.raw`\s?[[(][^\])]{1,40}[\])]|\s[A-Z]*\d+`
export const errorLabel = new RegExp(
  String.raw`(?:^|[\s[(:.])(?:${labels})(?:${labelsCode})?(?::|\]|\s\s)|^\W{0,40}(?:\S+ )?(?:[Ee]rror|ERROR|ERR!?|E {2,})\s|\*\*\* \w`,
)

/** Whatever ran the failing tool, such as make, npm or a CI job, adds such a line. Another time it may be run another way. */
export const reportsExit =
  /\bexit(?:ed)?(?: with)?(?: non-zero)? (?:code|status)\b|\*\*\* .*Error \d+$|\b(?:command|job|step|script) failed\b|\bELIFECYCLE\b/i

export const statesTrouble = ({ role }: Statement): boolean => role === 'error' || role === 'trouble'

function roleOf(text: string, tokens: Token[]): Statement['role'] {
  if (remark.test(text)) return 'remark'
  if (success.test(text)) return 'plain'
  if (errorLabel.test(text) || thrownType.test(text)) return 'error'
  return tokens.some(isTroubleWord) || diagnostic.test(text) ? 'trouble' : 'plain'
}

const isPlace = ({ kind, key, before }: Token): boolean =>
  kind === 'path' || kind === 'value' || key === 'line' || before.endsWith('(.')

/** Leaves out stack frames and the excerpts of source that tools print, which differ wherever the same error occurs. */
export function messageLines(text: string): string[] {
  // A progress bar draws over its line after a carriage return, and the error may follow the last drawing.
  const all = text.split(/[\r\n]+/)
  const kept = all.length > maxLines ? [...all.slice(0, maxLines / 2), ...all.slice(-maxLines / 2)] : all
  const lines = linesOf(kept.join('\n')).map(
    (line): Line => ({ ...line, text: line.text.slice(0, maxLineLength).trimEnd() }),
  )
  // A frame's source stands above its exception, and is often pasted without the line that makes it a frame.
  const isSource = (line: string, next = '') =>
    excerpt.test(line) ||
    (pointer.test(next) && !errorLabel.test(line)) ||
    (/^ {4}/.test(line) && /^[\w.]+(?:Error|Exception)\b/.test(next))
  return lines
    .filter(
      (line, index) =>
        line.role !== 'frame' && line.text !== '' && !isSource(line.text, lines[index + 1]?.text),
    )
    .map((line) => line.text)
}

export function statementsOf(lines: string[]): Statement[] {
  const statements: Statement[] = []
  let isContinuation = false
  for (const text of lines) {
    const all = tokensOf(text)
    // The file, line and time with which a tool begins a line say nothing about the cause.
    const tokens = all.slice(
      Math.max(
        all.findIndex((token) => !isPlace(token)),
        0,
      ),
    )
    const role = roleOf(text, tokens)
    const statement: Statement = {
      text,
      tokens,
      role: role === 'plain' && isContinuation ? 'trouble' : role,
      isContinuation,
    }
    if (tokens.some(isToolsOwn)) statements.push(statement)
    isContinuation = (role === 'error' || role === 'trouble') && text.endsWith(':')
  }
  return statements
}
