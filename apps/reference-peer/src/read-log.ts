import { decodeTextLossy } from './text-encoding.ts'

/** A log of up to four times this size is read whole. Of a longer one, at least this much of each end is kept. */
export const keptBytes = 2 * 1024 * 1024

/**
 * Reads a log of any length, and leaves out the middle of a long one. Programs print bytes that are no text, and the
 * cut can split a character, so what cannot be decoded becomes U+FFFD.
 */
export async function readLog(chunks: AsyncIterable<Buffer>): Promise<string> {
  const kept = Buffer.alloc(4 * keptBytes)
  let length = 0
  for await (const chunk of chunks) {
    for (let offset = 0; offset < chunk.length; ) {
      if (length === kept.length) {
        // An even number of bytes is dropped, so UTF-16 stays aligned.
        kept.copyWithin(keptBytes, length - keptBytes)
        length = 2 * keptBytes
      }
      const copied = chunk.copy(kept, length, offset)
      length += copied
      offset += copied
    }
  }
  return decodeTextLossy(kept.subarray(0, length))
}
