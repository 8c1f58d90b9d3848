import { A2AError } from '@a2a/core'
import { decodeText, errorMessage } from '@a2a/core/internal'

export type Line = { line: number; text: string }
export type BadLine = { line: number; error: string }

/** Far above any packet, as a whole array of them may stand on one line. */
export const maxLineBytes = 64 * 2 ** 20

/** The lines of a file, however they end. One that cannot be read fails alone. */
export async function* linesOf(source: AsyncIterable<Buffer>): AsyncGenerator<Line | BadLine> {
  let line = 1
  // One character to a byte, so that a line is decoded only once it is whole.
  let pending = ''
  let endedInReturn = false
  for await (const chunk of asUtf8(source)) {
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
  try {
    return { line, text: decodeText(Buffer.from(bytes, 'latin1')) }
  } catch (error) {
    return { line, error: errorMessage(error) }
  }
}

export const holdsNul =
  'it holds NUL bytes, so it is not text, or is UTF-16 with no byte-order mark; save it as UTF-8'

export async function* asUtf8(source: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let head = Buffer.alloc(0)
  let convert: ((chunk?: Buffer) => Buffer) | undefined
  for await (const chunk of source) {
    if (convert) yield convert(chunk)
    else {
      head = Buffer.concat([head, chunk])
      if (head.length < 2) continue
      convert = converterFor(head)
      yield convert(head)
    }
  }
  yield convert ? convert() : head
}

/** The converter takes each chunk in turn, and then none. */
function converterFor(head: Buffer): (chunk?: Buffer) => Buffer {
  const mark = head.readUInt16BE()
  if (head[0] === 0 || head[1] === 0) throw new A2AError('invalid_encoding', holdsNul)
  if (mark !== 0xfffe && mark !== 0xfeff) return (chunk = Buffer.alloc(0)) => chunk

  const decoder = new TextDecoder(mark === 0xfffe ? 'utf-16le' : 'utf-16be', { fatal: true })
  return (chunk) => {
    try {
      return Buffer.from(decoder.decode(chunk, { stream: chunk !== undefined }))
    } catch (cause) {
      throw new A2AError('invalid_encoding', 'it is not valid UTF-16; save it as UTF-8', { cause })
    }
  }
}
