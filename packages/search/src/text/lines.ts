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
  /^#\d+ /,
  /^\s+\d+: \S+::/,
  /^\s+\S+\.go:\d+|^goroutine \d+ \[|^[\w./*()-]+\((?:0x[\da-f]+|[{}?., ])*\)$/,
]

const error =
  /error\b|exception\b|\b(?:err|fatal|panic|fail(?:ed|ure)?|denied|refused|cannot|unable|not found)\b/i

/** A longer line is prose or data, and is not worth a pattern's time. */
const maxFrameLength = 400

// biome-ignore lint/suspicious/noControlCharactersInRegex: that is how a terminal's sequences start
export const withoutColours = (text: string): string => text.replace(/\x1b\[[0-9;]{0,40}[A-Za-z]/g, '')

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
