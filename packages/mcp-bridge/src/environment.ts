import { A2AError, abbreviate } from '@a2a/core'

/** The tools read these variables again on every call. */
export type Environment = Readonly<Record<string, string | undefined>>

export const skipsSchema = (env: Environment): boolean =>
  /^(1|true|yes)$/i.test(env.A2A_NO_SCHEMA?.trim() ?? '')

const asBaseUrl = (url: string): string => url.trim().replace(/(?<!\/)\/+$/, '')

/**
 * Returns the URL to send to, if the operator allows it. URLs are compared as text, so no spelling that a model
 * invents can pass for one that the operator listed.
 *
 * @throws A2AError `peer_not_allowed`.
 */
export function allowedPeer(env: Environment, requested: string | undefined): string {
  const usual = asBaseUrl(env.A2A_PEER_URL ?? '')
  const allowed = [usual, ...(env.A2A_ALLOWED_PEERS ?? '').split(',').map(asBaseUrl)].filter(Boolean)
  const url = asBaseUrl(requested ?? '') || usual
  if (allowed.includes(url)) return url

  const why =
    allowed.length === 0
      ? 'the operator has set neither A2A_PEER_URL nor A2A_ALLOWED_PEERS'
      : url === ''
        ? 'give peer_url, as the operator has not set A2A_PEER_URL'
        : `${abbreviate(url, 200)} is neither A2A_PEER_URL nor in A2A_ALLOWED_PEERS`
  throw new A2AError('peer_not_allowed', `peer not allowed: ${why}`)
}
