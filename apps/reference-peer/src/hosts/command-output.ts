import { stripVTControlCharacters } from 'node:util'
import { isJsonObject } from '@a2a/core'

export type CommandOutput = { text: string; exitCode?: number }

/** An output of up to twice this length is read whole. */
const keptAtEachEnd = 3 * 1024 * 1024

/** A host starts with lines such as these. Some are worded like errors, and none tells one failure from another. */
const headerLine =
  /^(?:(?:Error: )?(?:Exit code:?|(?:Process|Command) (?:exited|failed) with (?:exit |non-zero status )?code) (-?\d+)[.:]?|(?:(?:Chunk ID|Wall time|Original token count|Total output lines):|Warning: truncated output|Note: The tool simplified the command).*|(?:Final output|Output):$)\s*/m

const maxHeaderLines = 8
const maxHeaderLength = 4000

/** A host puts this where it has cut out the middle, which may be within a line. */
const cutMark = /(?:\.\.\. \[|…)\d{1,12} (?:characters|chars|tokens|lines) truncated(?:\] \.\.\.|…)/g

/** Node's pattern can take quadratic time, so it is given one escape sequence at a time. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: that is how a terminal's sequences start
const escapeSequence = /\x1b[[\]()][^\x1b\n]{0,300}(?:\x1b\\)?/g

/** Takes away what a host or a terminal has put around a command's output, and the middle of a very long one. */
export function commandOutput(reported: string): CommandOutput {
  let { text, exitCode } = decoded(reported)
  if (text.length > 2 * keptAtEachEnd) text = `${text.slice(0, keptAtEachEnd)}\n${text.slice(-keptAtEachEnd)}`
  text = text.replace(escapeSequence, stripVTControlCharacters).replace(cutMark, '\n')

  for (let count = 0; count < maxHeaderLines; count++) {
    const header = headerLine.exec(text.slice(0, maxHeaderLength))
    if (header?.index !== 0) break
    if (header[1] !== undefined) exitCode ??= Number(header[1])
    text = text.slice(header[0].length)
  }
  return { text, exitCode }
}

/** Reads an output that came on one line, as JSON or with JSON's escapes. */
function decoded(text: string): CommandOutput {
  if (text.includes('\n')) return { text }
  const value = parsed(text) ?? (text.includes('\\n') ? parsed(`"${text}"`) : undefined)
  if (typeof value === 'string') return { text: value }
  if (!isJsonObject(value)) return { text }
  const streams = [value.output, value.stdout, value.stderr].filter((stream) => typeof stream === 'string')
  const code = isJsonObject(value.metadata) ? value.metadata.exit_code : (value.exit_code ?? value.exitCode)
  // Without an exit code, the object is what the command itself printed.
  return typeof code === 'number' && streams.length > 0
    ? { text: streams.join('\n'), exitCode: code }
    : { text }
}

function parsed(json: string): unknown {
  try {
    return JSON.parse(json)
  } catch {
    return undefined
  }
}
