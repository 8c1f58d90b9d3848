// Checkpoints follow C2SP's tlog-checkpoint and signed-note formats.
import { hash } from 'node:crypto'
import { type Identity, type PublicKey, signBytes, verifySignature } from '@a2a/crypto'
import { type Fault, fault } from '../fault.ts'
import { hashSyntax } from '../hash.ts'
import type { IssuerKeys } from '../keys.ts'
import { epochSyntax } from '../record/fields.ts'
import type { TreeHead } from '../record/types.ts'
import { issuerFault } from '../signed-claims.ts'

export type Checkpoint = TreeHead & {
  issuer: string
  kid: string
  /** This is the signed text, which is what to send and keep. */
  note: string
}

/** This leaves room for the 16 signatures that a verifier must accept, at post-quantum sizes. */
export const maxNoteLength = 131_072

export const base64HashSyntax = '[A-Za-z0-9+/]{42}[AEIMQUYcgkosw048]='
const textPattern = new RegExp(
  `^a2a-audit/(${hashSyntax})/(${epochSyntax})\n([1-9]\\d{0,15})\n(${base64HashSyntax})\n(?=\n)`,
)
const signaturePattern = /^— ([^\p{White_Space}\p{Cc}+]+) ([A-Za-z0-9+/=]{8,})$/u
const ed25519 = Buffer.of(1)

export const toBase64 = (hash: string): string => Buffer.from(hash, 'base64url').toString('base64')
export const fromBase64 = (hash: string): string => Buffer.from(hash, 'base64').toString('base64url')

const originOf = (issuer: string, epoch: string): string => `a2a-audit/${issuer}/${epoch}`

const typedKey = ({ jwk }: PublicKey): Buffer => Buffer.concat([ed25519, Buffer.from(jwk.x, 'base64url')])

const noteKeyId = (origin: string, key: PublicKey): Buffer =>
  hash('sha256', Buffer.concat([Buffer.from(`${origin}\n`), typedKey(key)]), 'buffer').subarray(0, 4)

export function signCheckpoint({ epoch, size, root }: TreeHead, identity: Identity): Checkpoint {
  const { fingerprint: issuer, current } = identity
  const origin = originOf(issuer, epoch)
  const text = `${origin}\n${size}\n${toBase64(root)}\n`
  const signature = Buffer.concat([noteKeyId(origin, current), signBytes(identity, Buffer.from(text))])
  return {
    issuer,
    epoch,
    size,
    root,
    kid: current.id,
    note: `${text}\n— ${origin} ${signature.toString('base64')}\n`,
  }
}

/** Signatures by others, such as witnesses, are skipped. `kid` is the newest of the issuer's keys that signed. */
export function verifyCheckpoint(
  note: unknown,
  keys: IssuerKeys,
): { ok: true; checkpoint: Checkpoint } | Fault {
  const parsed = parseNote(note)
  if (!parsed)
    return fault('malformed', 'the checkpoint is not a signed note of an origin, a size and a root')
  const { text, signatures, claims } = parsed
  const origin = originOf(claims.issuer, claims.epoch)

  let kid: string | undefined
  for (const key of keys.keys) {
    const id = noteKeyId(origin, key)
    for (const { name, bytes } of signatures) {
      if (name !== origin || !id.equals(bytes.subarray(0, 4))) continue
      if (!verifySignature(key, Buffer.from(text), bytes.subarray(4)))
        return fault('bad_signature', `the checkpoint's signature does not verify under key ${key.id}`)
      kid = key.id
    }
  }
  if (kid === undefined) return fault('unknown_key', "none of the issuer's keys signed the checkpoint")
  return issuerFault(claims.issuer, keys) ?? { ok: true, checkpoint: { ...claims, kid } }
}

function parseNote(note: unknown) {
  if (typeof note !== 'string' || note.length > maxNoteLength || !note.endsWith('\n')) return undefined
  const [text, issuer = '', epoch = '', size, root = ''] = textPattern.exec(note) ?? []
  if (text === undefined || !Number.isSafeInteger(Number(size))) return undefined

  const signatures: { name: string; bytes: Buffer }[] = []
  for (const line of note.slice(text.length + 1, -1).split('\n')) {
    const [, name, encoded = ''] = signaturePattern.exec(line) ?? []
    const bytes = Buffer.from(encoded, 'base64')
    if (name === undefined || bytes.toString('base64') !== encoded) return undefined
    signatures.push({ name, bytes })
  }
  return { text, signatures, claims: { issuer, epoch, size: Number(size), root: fromBase64(root), note } }
}

/** Returns the key that signed a checkpoint, as other signed-note tools take it. */
export function noteVerifierKey(
  { issuer, epoch }: Pick<Checkpoint, 'issuer' | 'epoch'>,
  key: PublicKey,
): string {
  const origin = originOf(issuer, epoch)
  return `${origin}+${noteKeyId(origin, key).toString('hex')}+${typedKey(key).toString('base64')}`
}
