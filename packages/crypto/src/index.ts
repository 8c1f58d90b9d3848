/// <reference types="node" preserve="true" />

export { digestOf } from './digest.ts'
export { type Signature, signMessage, verifyMessage } from './hmac.ts'
export * from './identity.ts'
export { continuesChain, type KeyChain, type PublicKey, readKeyChain, verifySignature } from './key-chain.ts'
export * from './replay.ts'
