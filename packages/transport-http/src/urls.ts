import { A2AError } from '@a2a/core'
import { oneLine } from './one-line.ts'
import { isRoutePath, messagePath } from './paths.ts'

/**
 * Returns the URL at which the peer at `baseUrl` takes messages.
 *
 * @throws A2AError `invalid_url`.
 */
export const messageUrl = (baseUrl: string): URL => routeUrl(baseUrl, messagePath)

/** @throws A2AError `invalid_url`. */
export function routeUrl(baseUrl: string, path: string): URL {
  if (!isRoutePath(path)) throw new A2AError('invalid_url', `'${oneLine(path)}' is not the path of a route`)
  return new URL(normalizeBaseUrl(baseUrl, 'peer') + path)
}

/**
 * Normalises `baseUrl` and drops any trailing slash, so that the signer and the verifier arrive at the same text.
 *
 * @throws A2AError `invalid_url`.
 */
export function normalizeBaseUrl(baseUrl: string, role: 'peer' | 'public'): string {
  const invalid = (fault: string): A2AError => {
    // Credentials and queries may hold secrets, and errors end up in logs.
    const quoted = /[@?#]/.test(baseUrl) ? '' : ` '${oneLine(baseUrl)}'`
    return new A2AError('invalid_url', `the ${role} URL${quoted} ${fault}`)
  }
  if (!/^\s*https?:\/\//i.test(baseUrl)) throw invalid('must start with http:// or https://')
  if (!URL.canParse(baseUrl)) throw invalid('has no valid host and port')
  const url = new URL(baseUrl)
  if (url.username || url.password) throw invalid('must not hold a user name or password')
  // `search` and `hash` are empty after a bare ? or #.
  if (/[?#]/.test(url.href)) throw invalid('must not have a query or a fragment')
  return url.origin + url.pathname.replace(/(?<!\/)\/+$/, '')
}
