import { createPublicKey, generateKeyPairSync, hash, type KeyObject, sign, verify } from 'node:crypto'
import { extensionFault } from '../schema.ts'

export type KeyChain = { text: string; keys: string[]; current: string; fingerprint: string }
export type Identity = KeyChain & { privateKey: KeyObject }

export const keyId = (key: string) =>
  hash('sha256', `{"crv":"Ed25519","kty":"OKP","x":"${key}"}`, 'base64url')

export const signText = ({ privateKey }: Identity, text: string) => sign(null, Buffer.from(text), privateKey)

export function isSignedBy(x: string, text: string, signature: Buffer): boolean {
  const key = createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x } })
  return verify(null, Buffer.from(text), key, signature)
}

/** Builds the text that a key signs to endorse its successor (EXT-KEY-1). */
const endorsed = (chainSoFar: string, key: string) => ['a2a-key-rotation', chainSoFar, key].join('\n')

function chainOf(text: string): KeyChain {
  const keys = text.split('.').map((link) => link.replace(/~.*/, ''))
  return { text, keys, current: keys.at(-1) ?? '', fingerprint: keyId(keys[0] ?? '') }
}

/** Creates a new identity, or rotates `earlier` to its next key. Only a forger names another `endorser`. */
export function newIdentity(earlier?: Identity, endorser = earlier): Identity {
  const { publicKey, privateKey } = generateKeyPairSync('ed25519')
  const key = publicKey.export({ format: 'der', type: 'spki' }).subarray(-32).toString('base64url')
  if (!earlier || !endorser) return { ...chainOf(key), privateKey }
  const endorsement = signText(endorser, endorsed(earlier.text, key)).toString('base64url')
  return { ...chainOf(`${earlier.text}.${key}~${endorsement}`), privateKey }
}

/** Reads and verifies a key chain as EXT-KEY-2 requires. */
export function readChain(text: unknown): KeyChain | undefined {
  if (typeof text !== 'string' || extensionFault('chain', text)) return undefined
  const [first = '', ...links] = text.split('.')
  let chain = chainOf(first)
  for (const link of links) {
    const [key = '', endorsement = ''] = link.split('~')
    if (!isSignedBy(chain.current, endorsed(chain.text, key), Buffer.from(endorsement, 'base64url')))
      return undefined
    chain = chainOf(`${chain.text}.${link}`)
  }
  return chain
}
