import { type KeyChain, type PublicKey, readKeyChain } from '@a2a/crypto'
import type { VerificationKey } from '@a2a/crypto/jws'
import { Fault } from './fault.ts'
import { sha256 } from './hash.ts'
import { isRecord } from './json.ts'

export type PublicJwk = { kty?: string; crv?: string; x?: string }

/** A key may be given as an Ed25519 public JWK, a key chain, or a key chain's text. */
export type KeySource = PublicJwk | KeyChain | string

/** Says whom to trust for root grants. A key chain stands for all of its keys; list JWKs to leave a retired one out. */
export type Root = { issuer: string; keys: KeySource | readonly KeySource[] }

/** Writes a thumbprint as the URI of RFC 9278. */
export const thumbprintUri = (thumbprint: string): string =>
  `urn:ietf:params:oauth:jwk-thumbprint:sha-256:${thumbprint}`

/** Returns the root that trusts an identity's grants, under the name that they carry by default. */
export function rootOf(identity: KeyChain | string): Root {
  const { fingerprint, text } = keyChainOf(identity, 'the root')
  return { issuer: thumbprintUri(fingerprint), keys: text }
}

/** Lists the newest key first, as it is the likeliest signer. */
export const keysOf = ({ keys }: Root): PublicKey[] =>
  [keys].flat().flatMap((source) => keyChainOf(source, "a root's key").keys.toReversed())

export function keyChainOf(source: KeySource, what: string): KeyChain {
  // A lone key is the shortest key chain.
  const text = isRecord(source) ? (rawKeyIn(source) ?? ('text' in source && source.text)) : source
  const chain = typeof text === 'string' ? readKeyChain(text) : undefined
  if (!chain) throw new Fault('malformed', `${what} is neither a public Ed25519 JWK nor a key chain`)
  return chain
}

export function readHolderKey(source: unknown): VerificationKey | undefined {
  const x = isRecord(source) ? rawKeyIn(source) : undefined
  if (x === undefined) return undefined
  const jwk = { crv: 'Ed25519', kty: 'OKP', x } as const
  return { id: sha256(JSON.stringify(jwk)), jwk }
}

/** Its spare bits must be zero, so that a key has one thumbprint. */
function rawKeyIn({ kty, crv, x, d }: Record<string, unknown>): string | undefined {
  const isPublicEd25519 = kty === 'OKP' && crv === 'Ed25519' && d === undefined
  return isPublicEd25519 && typeof x === 'string' && /^[\w-]{42}[AEIMQUYcgkosw048]$/.test(x) ? x : undefined
}
