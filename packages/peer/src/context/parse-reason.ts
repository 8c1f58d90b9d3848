import { reasonPrefixes } from '@a2a/absorption-store/internal'
import { type RefusalCode, reasonFor } from '@a2a/core'

/** This peer acts on these refusals. To it, any other is a plain no. */
const refusalCodes = [
  'bad_signature',
  'replay_or_stale',
  'rate_limited',
  'overloaded',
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

/** A result carries its reason only as text. Call this where one arrives, and branch on the code from there on. */
export function parseReason(reason = ''): WireReasonCode | undefined {
  const beginsWith = (prefix: string) => reason.startsWith(prefix) && !/\w/.test(reason.charAt(prefix.length))
  return refusalCodes.find((code) => beginsWith(reasonFor({ code }))) ?? otherCodes.find(beginsWith)
}
