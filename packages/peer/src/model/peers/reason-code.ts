import { type AbsorptionResult, type RefusalCode, reasonFor } from '@a2a/core'

const refusalCodes = [
  'bad_signature',
  'replay_or_stale',
  'rate_limited',
  'overloaded',
  'internal_error',
  'quota_exceeded',
  'unauthorized',
  'consent_required',
  'negotiation_limit',
  'negotiation_unsupported',
  'immutable_constraint',
] as const satisfies RefusalCode[]

/** These are the reasons of another peer that change what we do next. */
export type ReasonCode = (typeof refusalCodes)[number] | 'not_agreed'

const codesByPrefix = new Map<string | undefined, ReasonCode>([
  ...refusalCodes.map((code) => [reasonFor({ code }), code] as const),
  ['not_agreed', 'not_agreed'],
])

/** A reason arrives as text, and this is the one place that reads it. */
export const reasonCodeOf = (reason: string): ReasonCode | undefined =>
  codesByPrefix.get(reason.split(':', 1)[0])

/** Another peer's result, with the code of its reason if it is a rejection. */
export type PeerResult = { result: AbsorptionResult; code?: ReasonCode }

export const readPeerResult = (result: AbsorptionResult): PeerResult => ({
  result,
  code: result.status === 'rejected' ? reasonCodeOf(result.reason ?? '') : undefined,
})
