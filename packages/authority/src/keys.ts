import { type KeyChain, type PublicKey, readKeyChain } from '@a2a/crypto'
import { Fault } from './fault.ts'
import { isRecord } from './json.ts'

export type PublicJwk = { kty?: string; crv?: string; x?: string }

/** An Ed25519 public JWK, a key chain, or a key chain's text. */
export type KeySource = PublicJwk | KeyChain | string

/** Whom to trust for root grants. A key chain stands for all of its keys; list JWKs to leave a retired one out. */
export type Root = { issuer: string; keys: KeySource | readonly KeySource[] }

/** RFC 9278. */
export const thumbprintUri = (thumbprint: string): string =>
  `urn:ietf:params:oauth:jwk-thumbprint:sha-256:${thumbprint}`

/** The root that trusts an identity's grants, under the name that they carry by default. */
export function rootOf(identity: KeyChain | string): Root {
  const { fingerprint, text } = keyChainOf(identity, 'the root')
  return { issuer: thumbprintUri(fingerprint), keys: text }
}

/** Newest first, as the newest has probably signed. */
export const keysOf = ({ keys }: Root): PublicKey[] =>
  [keys].flat().flatMap((source) => keyChainOf(source, "a root's key").keys.toReversed())

export function keyChainOf(source: KeySource, what: string): KeyChain {
  const text = isRecord(source) && 'text' in source ? source.text : source
  const chain = typeof text === 'string' ? readKeyChain(text) : readJwk(source)
  if (!chain) throw new Fault('malformed', `${what} is neither a public Ed25519 JWK nor a key chain`)
  return chain
}

/** A lone key is the shortest key chain. */
export function readJwk(jwk: unknown): KeyChain | undefined {
  if (!isRecord(jwk) || jwk.kty !== 'OKP' || jwk.crv !== 'Ed25519' || 'd' in jwk) return undefined
  return typeof jwk.x === 'string' && !jwk.x.includes('.') ? readKeyChain(jwk.x) : undefined
}
