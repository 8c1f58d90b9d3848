export type { ToolCall } from '../agents/connection.ts'
export { allowOf } from './call.ts'
export {
  type AuthorityResult,
  authorityIn,
  type CallAuthority,
  type GuardedRequest,
  requestWithAuthority,
  withAuthority,
} from './client.ts'
export type { ConsentRequired, Consents } from './consent.ts'
export { type AuthorityOptions, authorityExtension } from './extension.ts'
export type { GuardedCall } from './guard.ts'
