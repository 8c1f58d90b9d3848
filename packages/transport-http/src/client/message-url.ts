import { A2AError } from '@a2a/core'
import { oneLine } from '../one-line.ts'
import { messagePath } from '../paths.ts'

/**
 * Where the peer at `baseUrl` takes messages.
 *
 * @throws A2AError `invalid_url`.
 */
export function messageUrl(baseUrl: string): URL {
  const invalid = (fault: string): A2AError => {
    // Credentials and queries may hold secrets, and errors end up in logs.
    const quoted = /[@?#]/.test(baseUrl) ? '' : ` '${oneLine(baseUrl)}'`
    return new A2AError('invalid_url', `the peer URL${quoted} ${fault}`)
  }
  if (!/^\s*https?:\/\//i.test(baseUrl)) throw invalid('must start with http:// or https://')
  if (!URL.canParse(baseUrl)) throw invalid('has no valid host and port')
  const url = new URL(baseUrl)
  if (url.username || url.password) throw invalid('must not hold a user name or password')
  // `search` and `hash` are empty after a bare ? or #.
  if (/[?#]/.test(url.href)) throw invalid('must not have a query or a fragment')
  url.pathname = url.pathname.replace(/(?<!\/)\/+$/, '') + messagePath
  return url
}
