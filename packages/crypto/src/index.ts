export { digestOf } from './digest.ts'
export { type Signature, signMessage, verifyMessage } from './hmac.ts'
export {
  checkNonceVerdict,
  checkStamp,
  type NonceVerdict,
  type ReplayWindow,
  type Stamp,
  stampMessage,
} from './replay.ts'
