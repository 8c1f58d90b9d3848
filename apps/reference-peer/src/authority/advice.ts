import type { DenyCode } from '@a2a/authority'
import { parseRefusalCode } from '@a2a/core'
import type { ConsentState } from '@a2a/peer'

type Circumstances = {
  /** This is the answer of the root's issuer, if it was asked. */
  consent?: ConsentState
  /** This tells the user how to give this command a grant. */
  showGrant: string
}

const askAgain = 'Ask whoever gave you the grant for a new one.'

const byDenyCode: Record<string, string> = {
  expired: askAgain,
  revoked: askAgain,
  not_yet_valid: "Check this machine's clock, and that of the grant's issuer.",
  untrusted_root: "The peer does not trust the grant's root. Its operator can add that with --trust-root.",
  wrong_audience: 'The grant is for other peers. "a2a grant inspect" says for which.',
  bad_signature: `A key rotation ends grants. ${askAgain}`,
  bad_proof: `Check this machine's clock, and that "a2a grant inspect" shows you as the last holder.`,
} satisfies Partial<Record<DenyCode, string>>

const byConsent: Record<ConsentState | 'unasked', string> = {
  waiting:
    'The issuer of the root has been asked. Try again once it has run "a2a grant requests" and "a2a grant consent ID".',
  declined: 'The issuer of the root has declined this step.',
  granted: 'The issuer of the root has consented, but its consent does not cover all of this.',
  unasked:
    'The issuer of the root can consent. If its "a2a grant requests" does not list the step, reach it with "a2a send --consent-from", or have it run "a2a grant consent CHAIN --action … --arg …".',
}

/** Says what to do next, if `reason` is a refusal for want of authority. */
export function adviceForRefusal(reason: string, { consent, showGrant }: Circumstances): string | undefined {
  const code = parseRefusalCode(reason)
  if (code === 'consent_required') return byConsent[consent ?? 'unasked']
  if (code !== 'unauthorized') return undefined
  // EXT-AUTH-3 puts the verifier's code between the refusal's code and the words for people.
  const [, denyCode = ''] = reason.split(': ', 2)
  if (denyCode === 'no_grant')
    return `Ask the peer's operator for a grant: "a2a grant issue --to" takes your name there, or your "a2a identity --jwks". ${showGrant}`
  return Object.hasOwn(byDenyCode, denyCode)
    ? byDenyCode[denyCode]
    : '"a2a grant inspect" shows what the grant says.'
}
