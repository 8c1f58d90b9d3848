import { requestFields, type SignedRequest, signatureFault } from '../../src/network/signatures.ts'
import type { Call } from '../fault-proxy.ts'

/** A request that came to the proxy, as its signer saw it. */
export function requestOf({ head, body }: Call): SignedRequest {
  const [start, ...lines] = head.trim().split('\r\n')
  const [method, path] = start.split(' ')
  const fields = lines.map((line) => /^(.*?): (.*)/.exec(line))
  const headers = Object.fromEntries(fields.map(([, name, value]) => [name.toLowerCase(), value]))
  return { method, url: `http://${headers.host}${path}`, headers, body: body.toString() }
}

/** EXT-SIGN-1 and 2 */
export function requestFault(request: SignedRequest, fingerprint: string): string | undefined {
  const ours = Object.keys(request.headers).filter((name) => name.startsWith('a2a-'))
  const required = ['@method', '@target-uri', 'content-digest', 'a2a-audience', ...ours].map(
    (name) => `"${name}"`,
  )
  return signatureFault({ headers: requestFields(request), bytes: request.body }, fingerprint, required)
}
