import type { Deny, Verified } from '@a2a/authority'
import type { Refusal } from '@a2a/core'

/** What a request showed of its authority. */
export type PresentedGrant = Verified | Deny

export function refusalForDenial({ code, detail }: Pick<Deny, 'code' | 'detail'>): Refusal {
  return code === 'consent_required'
    ? { code, detail }
    : { code: 'unauthorized', detail: `${code}: ${detail}` }
}

export const lacksAuthority = (code: string | undefined): boolean =>
  code === 'unauthorized' || code === 'consent_required'
