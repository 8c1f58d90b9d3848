import { hash } from 'node:crypto'
import { memberOf } from './dictionary.ts'
import type { Fault } from './signature.ts'

const sha256 = (body: Uint8Array | string): Buffer => hash('sha256', body, 'buffer')

/** Builds the Content-Digest header of RFC 9530. */
export const contentDigest = (body: Uint8Array | string): string =>
  `sha-256=:${sha256(body).toString('base64')}:`

export function checkContentDigest(header: string | undefined, body: Uint8Array): Fault | undefined {
  const digest = memberOf(header, 'sha-256')?.[0]
  if (!(digest instanceof ArrayBuffer)) return { fault: 'Content-Digest has no readable sha-256' }
  return sha256(body).equals(new Uint8Array(digest))
    ? undefined
    : { fault: 'the body does not match its Content-Digest' }
}
