import type { Deny, Verified } from '@a2a/authority'
import type { RefusalCode } from '@a2a/core'
import type { WireReasonCode } from '../../context/reason-code.ts'
import type { ExactRefusal } from '../../context/refusal-log.ts'

/** This is what a request showed of its authority. */
export type PresentedGrant = Verified | Deny

export function refusalForDenial({ code, detail }: Pick<Deny, 'code' | 'detail'>): ExactRefusal {
  return code === 'consent_required'
    ? { code, detail }
    : { code: 'unauthorized', detail: `${code}: ${detail}`, exactCode: code }
}

export const lacksAuthority = (code: RefusalCode | WireReasonCode | undefined): boolean =>
  code === 'unauthorized' || code === 'consent_required'
