import { A2AError } from './errors.ts'

/**
 * The text of a file as people save it: UTF-8, or UTF-16 with the byte-order mark that Windows writes.
 * The mark is dropped. This is for files only, as the wire allows neither.
 *
 * @throws A2AError `invalid_encoding`
 */
export function decodeText(bytes: Uint8Array): string {
  const mark = ((bytes[0] ?? 0) << 8) | (bytes[1] ?? 0)
  const encoding = mark === 0xfffe ? 'utf-16le' : mark === 0xfeff ? 'utf-16be' : 'utf-8'
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes)
  } catch (cause) {
    throw new A2AError('invalid_encoding', `it is not valid ${encoding.toUpperCase()}; save it as UTF-8`, {
      cause,
    })
  }
}
