export { allowOf } from './call.ts'
export {
  type AuthorityResult,
  authorityIn,
  type CallAuthority,
  requestWithAuthority,
  withAuthority,
} from './client.ts'
export type { Consents } from './consent.ts'
export { type AuthorityOptions, authorityExtension } from './extension.ts'
export type { GuardedCall } from './guard.ts'
export { metaKeys as authorityMetaKeys } from './meta.ts'
