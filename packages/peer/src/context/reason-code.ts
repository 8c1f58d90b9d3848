import { reasonPrefixes } from '@a2a/absorption-store'
import { type AbsorptionResult, parseRefusalCode, type RefusalCode } from '@a2a/core'

const otherCodes = [...Object.values(reasonPrefixes), 'not_agreed'] as const

export type WireReasonCode = RefusalCode | (typeof otherCodes)[number]

/** A result carries its reason only as text. Call this where one arrives, and branch on the code from there on. */
export const reasonCodeOf = (reason = ''): WireReasonCode | undefined =>
  parseRefusalCode(reason) ?? otherCodes.find((code) => code === reason.split(':', 1)[0])

/** Another peer's result, with the code of its reason if it is a rejection. */
export type PeerResult = { result: AbsorptionResult; code?: WireReasonCode }

export const readPeerResult = (result: AbsorptionResult): PeerResult => ({
  result,
  code: result.status === 'rejected' ? reasonCodeOf(result.reason) : undefined,
})
