/** An `error` line says what went wrong. A `frame` says only where, and frames are much alike from one failure to the next. */
export type Line = { text: string; role: 'error' | 'frame' | 'plain' }

const pythonFrame = /^\s*File ".*", line \d+/

const frames = [
  // These match the frames of JavaScript, Java, C#, Rust and Python.
  /^\s*at \S.*(?::\d+|\))\s*\{?$/,
  /^\s*\.\.\. \d+ more$|^Node\.js v[\d.]+$/,
  pythonFrame,
  /^Traceback \(most recent call last\)/,
  // These match Ruby, PHP and gdb, Rust's numbered frames, and Go.
  /^\s+from \S+:\d+/,
  // A frame's number is followed by a call, and that of a build step by its time or its error.
  /^#\d+ (?!\d+\.\d+ |ERROR: )/,
  /^\s+\d+: \S+::/,
  /^\s+\S+\.go:\d+|^goroutine \d+ \[|^[\w./*()-]+\((?:0x[\da-f]+|[{}?., ])*\)$/,
]

const error =
  /error\b|exception\b|\b(?:err|fatal|panic|fail(?:ed|ure)?|denied|refused|cannot|unable|not found)\b/i

/** A longer line is prose or data, and is not worth a pattern's time. */
const maxFrameLength = 400

/** These set a colour or move the cursor, choose a character set, and mark a link or a title. */
const escapeSequence =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: that is how a terminal's sequences start
  /\x1b(?:\[[0-?]{0,40}[A-Za-z]|[()][A-Z\d]|\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\))/g

export const withoutColours = (text: string): string => text.replace(escapeSequence, '')

export function linesOf(text: string): Line[] {
  const lines = withoutColours(text).split(/\r?\n/)
  let isInPythonFrame = false
  return lines.map((line) => {
    const mayBeFrame = line.length <= maxFrameLength
    // Python prints the source of each frame, indented, under its location.
    isInPythonFrame = mayBeFrame && (pythonFrame.test(line) || (isInPythonFrame && /^\s{2,}/.test(line)))
    if (isInPythonFrame || (mayBeFrame && frames.some((frame) => frame.test(line))))
      return { text: line, role: 'frame' }
    return { text: line, role: error.test(line) ? 'error' : 'plain' }
  })
}
