import { createHash } from 'node:crypto'

/** Strings are hashed as UTF-8. */
export function sha256(...parts: (Buffer | string)[]): Buffer {
  const hash = createHash('sha256')
  for (const part of parts) hash.update(part)
  return hash.digest()
}

/** Node skips stray characters, padding and spare bits, so text is valid only if it is what Node would write. */
export function decode(text: string, encoding: 'base64' | 'base64url'): Buffer | undefined {
  const bytes = Buffer.from(text, encoding)
  return bytes.toString(encoding) === text ? bytes : undefined
}

/** A hash as C2SP's text formats write it, respelled as JSON has it. */
export function hashFromBase64(text: string): string | undefined {
  const bytes = decode(text, 'base64')
  return bytes?.length === 32 ? bytes.toString('base64url') : undefined
}
