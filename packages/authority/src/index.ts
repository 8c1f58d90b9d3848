/// <reference types="node" preserve="true" />

export type { DenyCode } from './fault.ts'
export { type ConsentOptions, consentScope, consentTo } from './issue/consent.ts'
export {
  type DelegateOptions,
  delegateGrant,
  type GrantOptions,
  type IssueOptions,
  issueGrant,
} from './issue/issue.ts'
export type { Json, JsonRecord } from './json.ts'
export { type KeySource, type PublicJwk, type Root, rootOf, thumbprintUri } from './keys.ts'
export { describeActions } from './scope/describe.ts'
export type { Actions, ArgumentLimit, ArgumentLimits, Limit, Range } from './scope/limit.ts'
export {
  describeMissingScope,
  findMissingScope,
  type Missing,
  type MissingArgument,
  readMissingScope,
} from './scope/missing.ts'
export { type ChainDescription, describeChain, type HopDescription } from './token/describe.ts'
export { citeChain, type NodeHeaders, readHeaders, writeHeaders } from './token/headers.ts'
export { createProof, type ProofId, type ProofOptions, type VerifiedProof } from './token/proof.ts'
export { type Revocation, type RevokeOptions, revokeGrant } from './token/revocation.ts'
export type { Roots } from './token/roots.ts'
export {
  type Authorizer,
  type AuthorizerOptions,
  createAuthorizer,
  type Presentation,
} from './verify/authorizer.ts'
export {
  type Allow,
  type Decision,
  type Deny,
  findOwnHop,
  type Hop,
  type Verified,
  type VerifiedGrant,
} from './verify/decision.ts'
export type { ProofUse } from './verify/memory.ts'
export { type Step, testScope } from './verify/test-scope.ts'
