import { stripVTControlCharacters } from 'node:util'
import { objectOf, parseOrUndefined } from './json-values.ts'

type ReportedOutput = { text: string; exitCode?: number }

/** An output of up to twice this length is read whole. */
const keptAtEachEnd = 3 * 1024 * 1024

/** A host starts with lines such as these. Some are worded like errors, and none tells one failure from another. */
const headerLine =
  /^(?:(?:Error: )?(?:Exit code:?|(?:Process|Command) (?:exited|failed) with (?:exit |non-zero status )?code) (-?\d+)[.:]?|(?:(?:Chunk ID|Wall time|Original token count|Total output lines|Full output saved to):|\.\.\.output truncated|Warning: truncated output|Note: The tool simplified the command).*|(?:Final output|Output):$)\s*/m

const maxHeaderLines = 8
const maxHeaderLength = 4000

/** A host puts this where it has cut out the middle, which may be within a line. */
const cutMark =
  /(?:\.\.\. \[|…)\d{1,12} (?:characters|chars|tokens|lines) truncated(?:\] \.\.\.|…)|\.\.\. \d{1,12} bytes omitted \.\.\./g

/** Node's pattern can take quadratic time, so it is given one escape sequence at a time. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: that is how a terminal's sequences start
const escapeSequence = /\x1b[[\]()][^\x1b\n]{0,300}(?:\x1b\\)?/g

/** Takes away what a host or a terminal has put around a command's output, and the middle of a very long one. */
export function commandOutput(reported: string): string {
  let { text } = decodeOutput(reported)
  if (text.length > 2 * keptAtEachEnd) text = `${text.slice(0, keptAtEachEnd)}\n${text.slice(-keptAtEachEnd)}`
  return withoutHeader(text.replace(escapeSequence, stripVTControlCharacters).replace(cutMark, '\n')).text
}

/** Returns the exit status that a host has put before the output, if it has. */
export function statedExitCode(reported: string): number | undefined {
  const { text, exitCode } = decodeOutput(reported)
  return exitCode ?? withoutHeader(text).exitCode
}

function withoutHeader(text: string): ReportedOutput {
  let exitCode: number | undefined
  for (let count = 0; count < maxHeaderLines; count++) {
    const header = headerLine.exec(text.slice(0, maxHeaderLength))
    if (header?.index !== 0) break
    if (header[1] !== undefined) exitCode ??= Number(header[1])
    text = text.slice(header[0].length)
  }
  return { text, exitCode }
}

/** Reads an output that came on one line, as JSON or with JSON's escapes. */
export function decodeOutput(text: string): ReportedOutput {
  if (text.includes('\n')) return { text }
  const value = parseOrUndefined(text) ?? (text.includes('\\n') ? parseOrUndefined(`"${text}"`) : undefined)
  if (typeof value === 'string') return { text: value }
  const { output, stdout, stderr, metadata, exit_code, exitCode } = objectOf(value)
  const streams = [output, stdout, stderr].filter((stream) => typeof stream === 'string')
  const code = objectOf(metadata).exit_code ?? exit_code ?? exitCode
  // Without an exit code, the object is what the command itself printed.
  return typeof code === 'number' && streams.length > 0
    ? { text: streams.join('\n'), exitCode: code }
    : { text }
}
