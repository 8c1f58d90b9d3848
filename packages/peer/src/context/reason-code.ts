import { reasonPrefixes } from '@a2a/absorption-store'
import { type AbsorptionResult, type RefusalCode, reasonFor } from '@a2a/core'

/** This peer acts on these refusals. To it, any other is a plain no. */
const refusalCodes = [
  'bad_signature',
  'replay_or_stale',
  'rate_limited',
  'overloaded',
  'internal_error',
  'quota_exceeded',
  'unauthorized',
  'consent_required',
  'id_conflict',
  'negotiation_limit',
  'negotiation_unsupported',
  'immutable_constraint',
  'schema_invalid',
  'unsupported_version',
] as const satisfies RefusalCode[]

const otherCodes = [...Object.values(reasonPrefixes), 'not_agreed'] as const

export type WireReasonCode = (typeof refusalCodes | typeof otherCodes)[number]

const codesByPrefix = new Map<string | undefined, WireReasonCode>([
  ...refusalCodes.map((code) => [reasonFor({ code }), code] as const),
  ...otherCodes.map((code) => [code, code] as const),
])

/** A result carries its reason only as text. Call this where one arrives, and branch on the code from there on. */
export const reasonCodeOf = (reason = ''): WireReasonCode | undefined =>
  codesByPrefix.get(reason.split(':', 1)[0])

/** Another peer's result, with the code of its reason if it is a rejection. */
export type PeerResult = { result: AbsorptionResult; code?: WireReasonCode }

export const readPeerResult = (result: AbsorptionResult): PeerResult => ({
  result,
  code: result.status === 'rejected' ? reasonCodeOf(result.reason) : undefined,
})
