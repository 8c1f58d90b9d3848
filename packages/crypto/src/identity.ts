import { createPrivateKey, createPublicKey, generateKeyPairSync, type KeyObject, sign } from 'node:crypto'
import { A2AError } from '@a2a/core'
import { endorsementInput, type KeyChain, maxKeysInChain, readKeyChain } from './key-chain.ts'

/** An identity is a key chain together with the private half of its current key. */
export type Identity = KeyChain & { privateKey: KeyObject }

/** An identity is saved in this form. Keep it secret. */
export type SavedIdentity = { keys: string; private_key: string }

export function generateIdentity(): Identity {
  const { privateKey } = generateKeyPairSync('ed25519')
  return identityOf(publicHalf(privateKey), privateKey)
}

/**
 * Returns the same peer under a new key, which the old one endorses.
 *
 * @throws A2AError `too_many_rotations`
 */
export function rotateIdentity(identity: Identity): Identity {
  if (identity.keys.length >= maxKeysInChain) {
    throw new A2AError(
      'too_many_rotations',
      `an identity has at most ${maxKeysInChain} keys; start a new one, and pair again`,
    )
  }
  const { privateKey } = generateKeyPairSync('ed25519')
  const next = publicHalf(privateKey)
  const endorsement = signBytes(identity, endorsementInput(identity.text, next)).toString('base64url')
  return identityOf(`${identity.text}.${next}~${endorsement}`, privateKey)
}

export const signBytes = ({ privateKey }: Identity, data: Uint8Array): Buffer => sign(null, data, privateKey)

export function saveIdentity({ text, privateKey }: Identity): SavedIdentity {
  return { keys: text, private_key: String(privateKey.export({ format: 'pem', type: 'pkcs8' })) }
}

/** @throws A2AError `invalid_identity`, or Node's own error if the private key is no key at all. */
export function restoreIdentity({ keys, private_key }: SavedIdentity): Identity {
  return identityOf(keys, createPrivateKey(private_key))
}

/** Returns every key that the peer has had, so that what it signed before a rotation can still be checked. */
export function jwksOf({ keys }: KeyChain): { keys: Record<string, string>[] } {
  return { keys: keys.toReversed().map(({ id, jwk }) => ({ ...jwk, kid: id, use: 'sig' })) }
}

function identityOf(keys: string, privateKey: KeyObject): Identity {
  const chain = readKeyChain(keys)
  if (chain?.current.jwk.x !== publicHalf(privateKey)) {
    throw new A2AError('invalid_identity', 'the private key is not the current key of its chain')
  }
  return { ...chain, privateKey }
}

// The raw key ends its DER form.
const publicHalf = (privateKey: KeyObject): string =>
  createPublicKey(privateKey).export({ format: 'der', type: 'spki' }).subarray(-32).toString('base64url')
