import { hash } from 'node:crypto'
import { abbreviate, redactSecrets } from '@a2a/core'
import { errorLinesOf } from '@a2a/search'

/** This is all that an episode keeps of a command. `failure` is the same whenever the same error comes back. */
export type FailureSummary = { command: string; error: string; failure: string }

const maxLineLength = 300
export const maxCommandLength = 500

/** A secret is recognised only if it is whole, so this much is redacted before the text is cut to its limit. */
const maxRedactedLength = 8000

/** The texts are redacted together, so that a secret which is recognised in one is removed from all. */
function redactedTogether(texts: string[]): string[] {
  return redactSecrets(
    texts.map((text) => text.slice(0, maxRedactedLength).toWellFormed().replaceAll('\0', '')),
  ).value
}

export const redacted = (text: string): string =>
  abbreviate(redactedTogether([text]).join(), maxCommandLength)

export const digestOfFailure = (text: string): string => hash('sha256', text).slice(0, 12)

const mayHoldSecret = /token|secret|passw|key|credential|auth/i

/** The error is empty if the output says nothing. The command is not yet cut to its limit. */
export function summariseFailure({
  command,
  output,
  environment = {},
}: {
  command: string
  output: string
  environment?: Record<string, string | undefined>
}): FailureSummary {
  const picked = errorLinesOf(output)
  // An error can quote a bare secret that only the command, the environment or another line shows to be one.
  const variables = Object.entries(environment).flatMap(([name, value]) =>
    value && mayHoldSecret.test(name) ? `${name}=${value}` : [],
  )
  const [safeCommand = '', end = '', , ...safeLines] = redactedTogether([
    command,
    output.slice(-maxRedactedLength),
    variables.join('\n'),
    ...picked.map(({ text }) => text),
  ])
  // Lines that only come last could be the body of a key, which is recognised by the lines around it.
  const lines = picked[0]?.statesError ? safeLines : errorLinesOf(end).map(({ text }) => text)
  const error = lines.map((line) => abbreviate(line, maxLineLength)).join('\n')
  // The digest is taken after redaction, or it could be used to test a guess at a password.
  const signatures = errorLinesOf(error).map(({ signature }) => signature)
  return {
    command: safeCommand,
    error,
    failure: digestOfFailure(signatures.join('\n') || error || safeCommand),
  }
}

const mistakeInCode =
  /assert|\bexpect\(|\bexpected\b.*\bto\b|(?:Syntax|Indentation|Name|Reference|Index|UnboundLocal|ZeroDivision)Error|'NoneType'|properties of (?:undefined|null)|\berror(?: TS\d|\[E\d)|\.\w+[:(]\d+[:,]\d+\)?:? |^\s*\d+:\d+\s+error|^\W*FAIL(?:ED)?\b|\b\d+ (?:failed|failing|problems?)\b/im
const aboutEnvironment =
  /no such file|not found|cannot find (?:module|package)|no module named|refused|denied|timed out|in use|out of memory|locked|certificate|version/i
const systemErrorCode = /\bE(?!RROR|XPECT)[A-Z]{4,}\b/

/** Tells whether an error is a step of editing and testing, which is mended in the code at hand and teaches nobody else. */
export const isMistakeInCode = (error: string): boolean =>
  mistakeInCode.test(error) && !aboutEnvironment.test(error) && !systemErrorCode.test(error)
