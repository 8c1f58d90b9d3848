export type ByteSource =
  AsyncIterable<Uint8Array | string> | Iterable<Uint8Array | string> | Uint8Array | string

/** `bytes` leave out the final U+000A. */
type RawLine = { bytes: Buffer; isEnded: boolean }

/** Splits at U+000A. A line that is still growing past `maxBytes` comes unended, and is the last. */
export async function* splitLines(source: ByteSource, maxBytes: number): AsyncGenerator<RawLine> {
  let rest = Buffer.alloc(0)
  for await (const chunk of typeof source === 'string' || source instanceof Uint8Array ? [source] : source) {
    const bytes = Buffer.concat([rest, typeof chunk === 'string' ? Buffer.from(chunk) : chunk])
    let start = 0
    for (let end = bytes.indexOf(10, rest.length); end >= 0; end = bytes.indexOf(10, start)) {
      yield { bytes: bytes.subarray(start, end), isEnded: true }
      start = end + 1
    }
    rest = bytes.subarray(start)
    if (rest.length > maxBytes) break
  }
  if (rest.length > 0) yield { bytes: rest, isEnded: false }
}
