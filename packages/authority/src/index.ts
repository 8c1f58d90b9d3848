/// <reference types="node" preserve="true" />
export { type ConsentOptions, consentScope, consentTo } from './consent.ts'
export { type ChainDescription, describeChain, type HopDescription } from './describe.ts'
export type { DenyCode } from './fault.ts'
export { citeChain, type NodeHeaders, readHeaders, writeHeaders } from './headers.ts'
export {
  type DelegateOptions,
  delegateGrant,
  type GrantOptions,
  type IssueOptions,
  issueGrant,
} from './issue.ts'
export type { Json, JsonRecord } from './json.ts'
export { type KeySource, type PublicJwk, type Root, rootOf } from './keys.ts'
export { type Revocation, type RevokeOptions, revokeGrant } from './revocation.ts'
export type { Actions, ArgumentLimit, ArgumentLimits, Limit, Range } from './scope/limit.ts'
export type { Missing, MissingArgument } from './scope/missing.ts'
export { describeActions } from './scope/words.ts'
export { createProof, type ProofId, type ProofOptions, type VerifiedProof } from './token/proof.ts'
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
export type { Roots } from './verify/roots.ts'
export { type Step, testScope } from './verify/test-scope.ts'
