// This is the compact serialization of RFC 7515, with Ed25519. What a header and a payload must hold is up to each
// caller.
import { type KeyObject, sign, verify } from 'node:crypto'
import { promisify } from 'node:util'
import { type Identity, signBytes } from '../identity.ts'
import type { PublicKey } from '../key-chain.ts'

/** Holds the three segments of a JWS, still in base64url. Nothing in them has been verified. */
export type CompactJws = {
  header: string
  payload: string
  signature: string
  /** The signature covers this text, which is `header.payload`. */
  signingInput: string
}

/** A key that checks only one signature can leave out `object`, since importing it first would cost more. */
export type VerificationKey = Pick<PublicKey, 'id' | 'jwk'> & { object?: KeyObject }

export const encodeSegment = (json: string): string => Buffer.from(json).toString('base64url')

export const decodeSegment = (segment: string): Buffer => Buffer.from(segment, 'base64url')

/** Both arguments are JSON text, so that the caller decides the exact bytes. */
export const toSigningInput = (header: string, payload: string): string =>
  `${encodeSegment(header)}.${encodeSegment(payload)}`

export const signJws = (signingInput: string, signer: Identity): string =>
  `${signingInput}.${signBytes(signer, Buffer.from(signingInput)).toString('base64url')}`

const signAsync = promisify(sign)

/** Signs as `signJws` does, but on Node's thread pool. */
export async function signJwsAsync(signingInput: string, { privateKey }: Identity): Promise<string> {
  const signature = await signAsync(null, Buffer.from(signingInput), privateKey)
  return `${signingInput}.${signature.toString('base64url')}`
}

/** An unsigned JWS is split too, so that the caller can refuse it for its algorithm. */
export function splitJws(text: string): CompactJws | undefined {
  const match = /^(([\w-]+)\.([\w-]+))\.([\w-]*)$/.exec(text)
  if (!match) return undefined
  const [, signingInput = '', header = '', payload = '', signature = ''] = match
  return { header, payload, signature, signingInput }
}

/** The last character of a signature has spare bits. Only zeros pass, so that a signature has one spelling. */
export const hasCanonicalSignature = ({ signature }: CompactJws): boolean => /^.{85}[AQgw]$/.test(signature)

export const verifyJws = (jws: CompactJws, key: VerificationKey): boolean =>
  hasCanonicalSignature(jws) && verify(null, ...verifyArguments(jws, key))

/** Verifies as `verifyJws` does, but on Node's thread pool. */
export const verifyJwsAsync = async (jws: CompactJws, key: VerificationKey): Promise<boolean> =>
  hasCanonicalSignature(jws) && promisify(verify)(null, ...verifyArguments(jws, key)).catch(() => false)

const verifyArguments = ({ signingInput, signature }: CompactJws, { jwk, object }: VerificationKey) =>
  [
    Buffer.from(signingInput),
    object ?? { key: jwk, format: 'jwk' as const },
    decodeSegment(signature),
  ] as const
