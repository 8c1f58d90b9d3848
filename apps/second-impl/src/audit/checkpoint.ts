import { decode, hashFromBase64, sha256 } from './bytes.ts'
import { fits, type TreeHead } from './definitions.ts'
import { fail } from './fault.ts'
import { hasSigned, type Issuer, type Key } from './issuer.ts'

const MAX_NOTE_LENGTH = 131_072
const KEY_ID_BYTES = 4

const TEXT = /^(a2a-audit\/([^/\n]+)\/([^/\n]+))\n([1-9][0-9]*)\n([^\n]+)\n(?=\n)/
const SIGNATURE_LINE = /^\u2014 ([^+\p{White_Space}\p{Cc}\p{Surrogate}]+) ([^ ]{8,})$/u

/** A checkpoint that has the right form, and that nobody is yet known to have signed. */
export interface Note {
  text: string
  origin: string
  fingerprint: string
  head: TreeHead
  signatures: { name: string; bytes: Buffer }[]
}

export interface Checkpoint extends TreeHead {
  key: Key
}

/** Step 1 of AUDIT-CHECKPOINT-4. */
export function readNote(note: string): Note {
  if (note.length > MAX_NOTE_LENGTH) malformed(`is longer than ${MAX_NOTE_LENGTH} UTF-16 code units`)
  const [text, origin = '', fingerprint = '', epoch = '', digits, base64 = ''] =
    TEXT.exec(note) ?? malformed('does not begin with an origin, a size, a root and an empty line')
  if (!fits('hash', fingerprint) || !fits('epoch', epoch))
    malformed('has no fingerprint and epoch in its origin')
  const size = Number(digits)
  if (!Number.isSafeInteger(size)) malformed('has a size above 2^53 - 1')
  const root = hashFromBase64(base64) ?? malformed('has a root that is not 32 bytes in base64')

  const lines = note.slice(text.length + 1).split('\n')
  if (lines.pop() !== '') malformed('does not end with a newline')
  if (lines.length === 0) malformed('has no signature line')
  return { text, origin, fingerprint, head: { epoch, size, root }, signatures: lines.map(readSignature) }
}

function readSignature(line: string): Note['signatures'][number] {
  const [, name, base64] = SIGNATURE_LINE.exec(line) ?? []
  const bytes = base64 && decode(base64, 'base64')
  return name && bytes
    ? { name, bytes }
    : malformed('has a signature line that is not a dash, a name and base64')
}

function malformed(why: string): never {
  fail('malformed', `the checkpoint ${why}`)
}

/** Steps 2 to 4 of AUDIT-CHECKPOINT-4. */
export function verifyNote(
  { text, origin, fingerprint, head, signatures }: Note,
  issuer: Issuer,
): Checkpoint {
  const signers = new Set<Key>()
  for (const { bytes } of signatures.filter(({ name }) => name === origin)) {
    const [id, signature] = [bytes.subarray(0, KEY_ID_BYTES), bytes.subarray(KEY_ID_BYTES)]
    // Key ids are short enough for two keys to share one.
    const candidates = issuer.keys.filter((key) => keyIdOf(key, origin).equals(id))
    if (candidates.length === 0) continue
    const signer = candidates.find((key) => hasSigned(key, text, signature))
    signers.add(signer ?? fail('bad_signature', "the checkpoint's signature does not verify"))
  }
  const key =
    issuer.keys.find((key) => signers.has(key)) ??
    fail('unknown_key', 'no key in the JWKS signed the checkpoint')
  if (fingerprint !== issuer.fingerprint) {
    fail(
      'wrong_issuer',
      `the checkpoint's issuer is ${fingerprint}, but the JWKS ends with ${issuer.fingerprint}`,
    )
  }
  return { ...head, key }
}

/** AUDIT-CHECKPOINT-3 */
const keyIdOf = (key: Key, origin: string): Buffer =>
  sha256(origin, '\n\x01', key.bytes).subarray(0, KEY_ID_BYTES)
