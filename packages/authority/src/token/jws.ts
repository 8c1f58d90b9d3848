import { isUtf8 } from 'node:buffer'
import { hash, type KeyObject, verify } from 'node:crypto'
import { type Identity, type PublicKey, saveIdentity } from '@a2a/crypto'
import type { CryptoKey } from 'jose'
import { algorithm, tokenTypes } from '../draft.ts'
import { Fault, quote } from '../fault.ts'
import { type JsonRecord, jcs, readRecord } from '../json.ts'

/** A compact JWS with an acceptable header. Nothing in it has been verified. `name` is what messages call it. */
export type Jws = { name: string; signed: Buffer; payload: string; signature: string }

/** Most holders' keys check one signature, and importing them first would cost more. */
export type Key = Pick<PublicKey, 'id' | 'jwk'> & { object?: KeyObject }

export const sha256 = (data: Uint8Array | string): string => hash('sha256', data, 'base64url')

const signingKeys = new WeakMap<KeyObject, Promise<CryptoKey>>()

export async function signJws(signer: Identity, type: string, claims: object): Promise<string> {
  // Loaded here, so that a program that only verifies does not pay for it.
  const [{ importPKCS8 }, { CompactSign }] = await Promise.all([
    import('jose/key/import'),
    import('jose/jws/compact/sign'),
  ])
  const key = signingKeys.get(signer.privateKey) ?? importPKCS8(saveIdentity(signer).private_key, algorithm)
  signingKeys.set(signer.privateKey, key)
  return new CompactSign(Buffer.from(jcs(claims)))
    .setProtectedHeader({ alg: algorithm, typ: type })
    .sign(await key)
}

const usualHeaders = new Map<string, string>(
  Object.values(tokenTypes).map((typ) => [
    typ,
    Buffer.from(jcs({ alg: algorithm, typ })).toString('base64url'),
  ]),
)

export function splitJws(text: string, type: string, name: string): Jws {
  const [, header, payload = '', signature = ''] = /^([\w-]+)\.([\w-]+)\.([\w-]*)$/.exec(text) ?? []
  if (header === undefined) throw new Fault('malformed', `${name} is not a compact JWS`)
  if (usualHeaders.get(type) !== header) checkHeader(header, type, name)
  return { name, signed: Buffer.from(text.slice(0, -signature.length - 1), 'latin1'), payload, signature }
}

function checkHeader(header: string, type: string, name: string): void {
  const { alg, typ, crit } = decode(header, `the header of ${name}`)
  if (alg !== algorithm) {
    throw new Fault('bad_signature', `${name} is signed with ${quote(alg)}, and only ${algorithm} will do`)
  }
  if (typ !== type) throw new Fault('malformed', `${name} has the type ${quote(typ)}, not ${type}`)
  if (crit !== undefined) throw new Fault('malformed', `${name} needs an extension that is not known here`)
}

/** Not by jose, whose way through Web Crypto makes each check cost half as much again, and twice with a new key. */
export function isSignedBy({ signed, signature }: Jws, { jwk, object }: Key): boolean {
  // The last character has spare bits. Only zeros pass, so that a signature has one spelling.
  if (!/^.{85}[AQgw]$/.test(signature)) return false
  return verify(null, signed, object ?? { key: jwk, format: 'jwk' }, Buffer.from(signature, 'base64url'))
}

export const claimsOf = ({ payload, name }: Jws): JsonRecord => decode(payload, name)

function decode(part: string, what: string): JsonRecord {
  const bytes = Buffer.from(part, 'base64url')
  if (!isUtf8(bytes)) throw new Fault('malformed', `${what} is not UTF-8`)
  return readRecord(bytes.toString(), what)
}
