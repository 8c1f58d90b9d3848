import { errorMessage } from '@a2a/core'
import { decodeText, toUtf8 } from '../text-encoding.ts'

export type Line = { line: number; text: string }
export type BadLine = { line: number; error: string }

/** This is far above any packet, as a whole array of them may stand on one line. */
export const maxLineBytes = 64 * 2 ** 20

/** Yields the lines of a file, however they end. One that cannot be read fails alone. */
export async function* linesOf(source: AsyncIterable<Buffer>): AsyncGenerator<Line | BadLine> {
  let line = 1
  // This holds one character for each byte, so that a line is decoded only once it is whole.
  let pending = ''
  let endedInReturn = false
  for await (const chunk of toUtf8(source)) {
    const skip: number = endedInReturn && chunk[0] === 0x0a ? 1 : 0
    endedInReturn = chunk.at(-1) === 0x0d
    for (const [index, part] of chunk
      .toString('latin1', skip)
      .split(/\r\n?|\n/)
      .entries()) {
      if (index > 0) {
        yield decodeLine(line++, pending)
        pending = ''
      }
      if (pending.length <= maxLineBytes) pending += part
    }
  }
  if (pending !== '') yield decodeLine(line, pending)
}

function decodeLine(line: number, bytes: string): Line | BadLine {
  if (bytes.length > maxLineBytes) {
    return { line, error: `the line is longer than ${maxLineBytes} bytes; put each packet on its own` }
  }
  if (bytes.includes('\0')) {
    return {
      line,
      error: 'it holds NUL bytes, so it is not text, or is UTF-16 with no byte-order mark; save it as UTF-8',
    }
  }
  try {
    return { line, text: decodeText(Buffer.from(bytes, 'latin1')) }
  } catch (error) {
    return { line, error: errorMessage(error) }
  }
}
