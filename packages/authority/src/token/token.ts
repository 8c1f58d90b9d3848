import { isUtf8 } from 'node:buffer'
import type { Identity } from '@a2a/crypto'
import {
  type CompactJws,
  decodeSegment,
  encodeSegment,
  signJws,
  splitJws,
  toSigningInput,
} from '@a2a/crypto/jws'
import { algorithm, tokenTypes } from '../draft.ts'
import { Fault, quote } from '../fault.ts'
import { canonicalText, type JsonRecord, readRecord } from '../json.ts'

/** Holds a JWS with an acceptable header. Nothing in it has been verified. Error messages call it `name`. */
export type Token = CompactJws & { name: string }

const headerJson = (typ: string): string => canonicalText({ alg: algorithm, typ })

export const signToken = (signer: Identity, type: string, claims: object): string =>
  signJws(toSigningInput(headerJson(type), canonicalText(claims)), signer)

const usualHeaders = new Map<string, string>(
  Object.values(tokenTypes).map((type) => [type, encodeSegment(headerJson(type))]),
)

export function parseToken(text: string, type: string, name: string): Token {
  const jws = splitJws(text)
  if (!jws) throw new Fault('malformed', `${name} is not a compact JWS`)
  if (usualHeaders.get(type) !== jws.header) checkHeader(jws.header, type, name)
  return Object.assign(jws, { name })
}

function checkHeader(header: string, type: string, name: string): void {
  const { alg, typ, crit } = decode(header, `the header of ${name}`)
  if (alg !== algorithm) {
    throw new Fault('bad_signature', `${name} is signed with ${quote(alg)}, and only ${algorithm} will do`)
  }
  if (typ !== type) throw new Fault('malformed', `${name} has the type ${quote(typ)}, not ${type}`)
  if (crit !== undefined) throw new Fault('malformed', `${name} needs an extension that is not known here`)
}

export const claimsOf = ({ payload, name }: Token): JsonRecord => decode(payload, name)

function decode(segment: string, what: string): JsonRecord {
  const bytes = decodeSegment(segment)
  if (!isUtf8(bytes)) throw new Fault('malformed', `${what} is not UTF-8`)
  return readRecord(bytes.toString(), what)
}
