/// <reference types="node" preserve="true" />
export type { Identity } from '../identity.ts'
export type { KeyChain, PublicKey } from '../key-chain.ts'
export {
  type CompactJws,
  decodeSegment,
  encodeSegment,
  hasCanonicalSignature,
  signJws,
  signJwsAsync,
  splitJws,
  toSigningInput,
  type VerificationKey,
  verifyJws,
  verifyJwsAsync,
} from './compact.ts'
export { type Statement, signStatement, verifyStatement, verifyStatementAsync } from './statement.ts'
