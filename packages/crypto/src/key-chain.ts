import { createHash, createPublicKey, type KeyObject, verify } from 'node:crypto'

/**
 * A key chain lists a peer's Ed25519 public keys, oldest first, each endorsed by the one before:
 * `KEY.KEY~ENDORSEMENT.KEY~ENDORSEMENT`, in base64url. It travels with every signature, so a rotation needs no message
 * of its own.
 */
export type KeyChain = {
  text: string
  /** The fingerprint names the peer for life, since it is the thumbprint of its first key. */
  fingerprint: string
  keys: PublicKey[]
  current: PublicKey
}

export type PublicKey = {
  /** This is the key's RFC 7638 thumbprint. */
  id: string
  jwk: { kty: 'OKP'; crv: 'Ed25519'; x: string }
  object: KeyObject
}

/** Two chains, the sender's and the author's, have to fit in the headers of one request. */
export const maxKeysInChain = 24

// The last character of each part has spare bits. Only zeros pass, so that a chain has one spelling.
const key = '[\\w-]{42}[AEIMQUYcgkosw048]'
const chainPattern = new RegExp(`^${key}(?:\\.${key}~[\\w-]{85}[AQgw]){0,${maxKeysInChain - 1}}$`)

const maxRemembered = 1000
const remembered = new Map<string, KeyChain>()

/** Returns `undefined` unless every key is endorsed by its predecessor. A chain that was read lately costs nothing. */
export function readKeyChain(text: string): KeyChain | undefined {
  const chain = remembered.get(text) ?? verifyChain(text)
  if (chain === undefined) return undefined
  if (remembered.size >= maxRemembered) remembered.clear()
  remembered.set(text, chain)
  return chain
}

function verifyChain(text: string): KeyChain | undefined {
  if (!chainPattern.test(text)) return undefined
  const links = text.split('.')
  const keys: PublicKey[] = []
  for (const [index, link] of links.entries()) {
    const [x = '', endorsement = ''] = link.split('~')
    const previous = keys.at(-1)
    const endorsed = endorsementInput(links.slice(0, index).join('.'), x)
    if (previous && !verifySignature(previous, endorsed, Buffer.from(endorsement, 'base64url')))
      return undefined
    keys.push(publicKey(x))
  }
  const [first, current] = [keys[0], keys.at(-1)]
  return first && current && { text, fingerprint: first.id, keys, current }
}

/** An endorsement covers the whole chain so far, so it cannot be moved to another. */
export const endorsementInput = (chainSoFar: string, nextKey: string): Buffer =>
  Buffer.from(`a2a-key-rotation\n${chainSoFar}\n${nextKey}`)

/** Tells whether `chain` is the one that we know, or follows from it. A retired key, or a fork made with one, does not. */
export function continuesChain(chain: KeyChain, knownText: string | undefined): boolean {
  return knownText === undefined || chain.text === knownText || chain.text.startsWith(`${knownText}.`)
}

export function verifySignature({ object }: PublicKey, data: Uint8Array, signature: Uint8Array): boolean {
  return verify(null, data, object, signature)
}

function publicKey(x: string): PublicKey {
  const jwk = { crv: 'Ed25519', kty: 'OKP', x } as const
  const id = createHash('sha256').update(JSON.stringify(jwk)).digest('base64url')
  return { id, jwk, object: createPublicKey({ key: jwk, format: 'jwk' }) }
}
