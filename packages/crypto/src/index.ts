/// <reference types="node" preserve="true" />

export { digestOf } from './digest.ts'
export { type Signature, signMessage, verifyMessage } from './hmac.ts'
export {
  generateIdentity,
  type Identity,
  jwksOf,
  restoreIdentity,
  rotateIdentity,
  type SavedIdentity,
  saveIdentity,
  signBytes,
} from './identity.ts'
export { continuesChain, type KeyChain, type PublicKey, readKeyChain, verifySignature } from './key-chain.ts'
export {
  checkNonceVerdict,
  checkStamp,
  type NonceVerdict,
  type ReplayWindow,
  type Stamp,
  stampMessage,
} from './replay.ts'
