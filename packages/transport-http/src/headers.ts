import type { Credentials } from '@a2a/core'
import type { ReceivedHeaders } from './http.ts'

/** Carries the signed record of the decision that a reply states. */
export const decisionHeader = 'A2A-Decision'

export const credentialHeaders = ({ grant, proof }: Credentials): Record<string, string> => ({
  'a2a-grant': grant,
  'a2a-proof': proof,
})

export function credentialsIn(headers: ReceivedHeaders): Partial<Credentials> | undefined {
  const { 'a2a-grant': grant, 'a2a-proof': proof } = headers
  return grant === undefined && proof === undefined ? undefined : { grant, proof }
}
