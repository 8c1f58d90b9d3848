/// <reference types="node" preserve="true" />
export type { Identity } from '../identity.ts'
export type { KeyChain, PublicKey } from '../key-chain.ts'
export * from './compact.ts'
export { type Statement, signStatement, verifyStatement, verifyStatementAsync } from './statement.ts'
