import { hash } from 'node:crypto'
import { abbreviate, redactSecrets } from '@a2a/core'
import { errorLinesOf } from '@a2a/search'

/** This is all that an episode keeps of an output. `failure` is the same whenever the same error comes back. */
export type FailureSummary = { error: string; failure: string }

const maxLineLength = 300
const maxCommandLength = 500

/** A secret is recognised only if it is whole, so this much is redacted before the text is cut to its limit. */
const maxRedactedLength = 8000

export function redacted(text: string, maxLength = maxCommandLength): string {
  const usable = text.slice(0, maxRedactedLength).toWellFormed().replaceAll('\0', '')
  return abbreviate(redactSecrets(usable).value, maxLength)
}

export const digestOfFailure = (text: string): string => hash('sha256', text).slice(0, 12)

/** Gives nothing for an output that says nothing, as when `grep` finds no match. */
export function summariseFailure(output: string): FailureSummary | undefined {
  let lines = errorLinesOf(output)
  // Lines that only come last could be the body of a key, which is recognised by the lines around it.
  if (!lines[0]?.statesError)
    lines = errorLinesOf(redacted(output.slice(-maxRedactedLength), 2 * maxRedactedLength))
  if (lines.length === 0) return undefined
  const error = lines.map(({ text }) => redacted(text, maxLineLength)).join('\n')
  // The digest is taken after redaction, or it could be used to test a guess at a password.
  const signatures = errorLinesOf(error).map(({ signature }) => signature)
  return { error, failure: digestOfFailure(signatures.join('\n') || error) }
}

const mistakeInCode =
  /assert|\bexpect\(|\bexpected\b.*\bto\b|(?:Syntax|Indentation|Name|Reference)Error|\berror(?: TS\d|\[E\d)|\.\w+[:(]\d+[:,]\d+\)?:? |^\s*\d+:\d+\s+error|^\W*FAIL(?:ED)?\b|\b\d+ (?:failed|failing|problems?)\b/im
const aboutEnvironment =
  /no such file|not found|cannot find (?:module|package)|no module named|refused|denied|timed out|in use|out of memory|locked|certificate|version/i
const systemErrorCode = /\bE(?!RROR|XPECT)[A-Z]{4,}\b/

/** Tells whether an error is a step of editing and testing, which is mended in the code at hand and teaches nobody else. */
export const isMistakeInCode = (error: string): boolean =>
  mistakeInCode.test(error) && !aboutEnvironment.test(error) && !systemErrorCode.test(error)
