/// <reference types="node" preserve="true" />
export { type Signature, signMessage, verifyMessage } from './hmac.ts'
export {
  generateIdentity,
  type Identity,
  jwksOf,
  restoreIdentity,
  rotateIdentity,
  type SavedIdentity,
  saveIdentity,
} from './identity.ts'
export { type KeyChain, type PublicKey, readKeyChain } from './key-chain.ts'
export { checkStamp, type ReplayWindow, type Stamp, stampMessage } from './replay.ts'
