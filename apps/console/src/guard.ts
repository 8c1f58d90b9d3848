import { hash, timingSafeEqual } from 'node:crypto'
import type { IncomingHttpHeaders } from 'node:http'
import type { Answer } from './answer.ts'
import { denied } from './answer.ts'

/** Only the page's own files load, and no string becomes markup or script even through a bug of ours. */
const contentSecurityPolicy = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join('; ')

export const securityHeaders = {
  'Content-Security-Policy': contentSecurityPolicy,
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
  'Cache-Control': 'no-store',
}

/** A page elsewhere can reach loopback under a DNS name of its own, or from its own origin. */
export function checkHostAndOrigin(
  { host = '', origin }: IncomingHttpHeaders,
  port: number,
): Answer | undefined {
  const hosts = ['127.0.0.1', 'localhost'].map((name) => new URL(`http://${name}:${port}`).host)
  if (!hosts.includes(host))
    return denied(403, 'forbidden_host', `the console answers only as ${hosts.join(' or ')}`)
  if (origin !== undefined && origin !== `http://${host}`)
    return denied(403, 'forbidden_origin', 'requests from a page of another origin are refused')
  return undefined
}

export function checkToken({ authorization = '' }: IncomingHttpHeaders, token: string): Answer | undefined {
  const digest = (text: string) => hash('sha256', text, 'buffer')
  return timingSafeEqual(digest(authorization), digest(`Bearer ${token}`))
    ? undefined
    : denied(401, 'unauthorized', 'the token is missing or wrong')
}
