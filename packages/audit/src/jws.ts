import { sign, verify } from 'node:crypto'
import type { Identity, PublicKey } from '@a2a/crypto'
import { verifySignature } from '@a2a/crypto/internal'
import { type Fault, fault } from './fault.ts'
import { hashSyntax } from './hash.ts'
import { type IssuerKeys, rankOf } from './keys.ts'
import { type Shape, write } from './shape.ts'

/** One use of JWS: its `typ`, the shape of its payload, and what to call it in a message. */
export type JwsKind = { typ: string; shape: Shape; name: string }

export type ParsedJws<Claims> = {
  ok: true
  kid: string
  claims: Claims
  /** `header.payload` */
  signedText: string
  signature: string
}

export const maxJwsLength = 8192

const compactPattern = /^(([\w-]+)\.([\w-]+))\.([\w-]{85}[AQgw])$/
const headerPattern = new RegExp(`^\\{"alg":"(?:EdDSA|Ed25519)","kid":"(${hashSyntax})","typ":"([^"]*)"\\}$`)

export const encode = (text: string): string => Buffer.from(text, 'latin1').toString('base64url')

// RFC 9864 prefers "Ed25519", which many libraries still refuse.
export const encodeHeader = ({ typ }: JwsKind, { current }: Identity): string =>
  encode(`{"alg":"EdDSA","kid":"${current.id}","typ":"${typ}"}`)

/** Resolves to the whole JWS. Given a callback, Node signs on its thread pool. */
export function appendSignature(signedText: string, { privateKey }: Identity): Promise<string> {
  return new Promise((resolve, reject) => {
    sign(null, Buffer.from(signedText, 'latin1'), privateKey, (error, signature) =>
      error ? reject(error) : resolve(`${signedText}.${signature.toString('base64url')}`),
    )
  })
}

/** Checks form and shape, and not the signature. Only the canonical spelling passes, so no two parsers can differ. */
export function parseJws<Claims>(jws: unknown, { typ, shape, name }: JwsKind): ParsedJws<Claims> | Fault {
  const parts = typeof jws === 'string' && jws.length <= maxJwsLength ? compactPattern.exec(jws) : null
  if (!parts)
    return fault('malformed', `the ${name} is not a compact JWS of at most ${maxJwsLength} characters`)
  const [, signedText = '', header = '', payload = '', signature = ''] = parts

  const [, kid, givenTyp] = headerPattern.exec(decode(header)) ?? []
  if (kid === undefined || givenTyp !== typ)
    return fault(
      'malformed',
      `the ${name}'s header must be exactly alg EdDSA, a thumbprint kid and typ ${typ}`,
    )

  const json = decode(payload)
  const claims = tryParse(json)
  const canonical = write(shape, claims, 'payload')
  if (typeof canonical !== 'string') return fault('malformed', `the ${name}'s ${canonical.problem}`)
  if (canonical !== json) return fault('malformed', `the ${name}'s payload is not in canonical form`)
  return { ok: true, kid, claims: claims as Claims, signedText, signature }
}

/** Empty unless `part` is the one spelling of its bytes. */
function decode(part: string): string {
  const bytes = Buffer.from(part, 'base64url')
  return bytes.toString('base64url') === part ? bytes.toString('latin1') : ''
}

export function tryParse(json: string): unknown {
  try {
    return JSON.parse(json)
  } catch {
    return undefined
  }
}

type Signed = ParsedJws<{ issuer: string }>

/** What is wrong with the key, the signature or the issuer of a JWS, if anything. */
export function signerFault(jws: Signed, keys: IssuerKeys): Fault | undefined {
  const key = keyOf(jws, keys)
  return judge(jws, keys, key && verifySignature(key, ...bytesOf(jws)))
}

/** The same, on Node's thread pool. */
export function signerFaultInPool(jws: Signed, keys: IssuerKeys): Promise<Fault | undefined> {
  const key = keyOf(jws, keys)
  const [data, signature] = bytesOf(jws)
  return new Promise((resolve) => {
    if (!key) return resolve(judge(jws, keys, undefined))
    verify(null, data, key.object, signature, (error, isValid) =>
      resolve(judge(jws, keys, !error && isValid)),
    )
  })
}

const keyOf = ({ kid }: Signed, keys: IssuerKeys): PublicKey | undefined => keys.keys[rankOf(keys, kid)]

const bytesOf = ({ signedText, signature }: Signed): [Buffer, Buffer] => [
  Buffer.from(signedText, 'latin1'),
  Buffer.from(signature, 'base64url'),
]

function judge({ kid, claims }: Signed, keys: IssuerKeys, isValid: boolean | undefined): Fault | undefined {
  if (isValid === undefined) return fault('unknown_key', `key ${kid} is not among the issuer's keys`)
  if (!isValid) return fault('bad_signature', `the signature does not verify under key ${kid}`)
  return issuerFault(claims.issuer, keys)
}

export function issuerFault(issuer: string, { fingerprint }: IssuerKeys): Fault | undefined {
  if (issuer === fingerprint) return undefined
  return fault('wrong_issuer', `the issuer is ${issuer}, but these are the keys of ${fingerprint}`)
}
