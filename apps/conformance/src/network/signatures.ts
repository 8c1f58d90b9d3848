import { hash } from 'node:crypto'
import type { HttpReply } from '../client/exchange.ts'
import { nowSeconds, unique } from '../client/peer-client.ts'
import type { JsonObject } from '../json/value.ts'
import { type Identity, isSignedBy, keyId, readChain, signText } from './keys.ts'
import { encodeJsonPart } from './statements.ts'

/** Header names are in lower case. */
type Fields = Record<string, string | string[] | undefined>

export type SignedRequest = { method: string; url: string; headers: Fields; body: string }

export type SignatureInput = {
  signer: Identity
  audience: string
  context?: JsonObject
  /** These replace the usual parameters, and `undefined` leaves one out. */
  parameters?: Record<string, string | number | undefined>
  /** This component is left out of the signature. */
  uncovered?: string
}

export const replyComponents = [
  '"@status"',
  '"content-digest"',
  '"a2a-key"',
  '"content-digest";req',
  '"signature-input";req',
]

export const contentDigest = (body: string | Buffer) => `sha-256=:${hash('sha256', body, 'base64')}:`

export const requestFields = ({ method, url, headers }: SignedRequest): Fields => ({
  ...headers,
  '@method': method,
  '@target-uri': url,
})

const componentsOf = (input: string) => /^\((.*?)\)/.exec(input)?.[1]?.split(' ') ?? []

/** Builds the signature base of RFC 9421, section 2.5. `input` is the signature's entry in Signature-Input. */
export function signatureBase(input: string, own: Fields, request: Fields = {}): string {
  const lines = componentsOf(input).map((component) => {
    const [, name = '', parameters] = component.split('"')
    return `${component}: ${(parameters === ';req' ? request : own)[name]}`
  })
  return [...lines, `"@signature-params": ${input}`].join('\n')
}

/**
 * Signs as EXT-SIGN-1 and 2 require. We choose the order of components and parameters, since a receiver must
 * accept any.
 */
export function signPost(url: string, body: string, signing: SignatureInput): SignedRequest {
  const { signer, audience, context, uncovered } = signing
  const headers = {
    'a2a-audience': audience,
    'a2a-key': signer.text,
    'content-digest': contentDigest(body),
    ...(context && { 'a2a-context': encodeJsonPart(context) }),
  }
  const request = { method: 'POST', url, headers, body }
  const covered = Object.keys(requestFields(request)).filter((name) => name !== uncovered)
  const stamp = { created: Math.floor(nowSeconds()), nonce: unique('nonce') }
  const usual = { alg: 'ed25519', tag: 'a2a', keyid: keyId(signer.current), ...stamp }
  const parameters = Object.entries({ ...usual, ...signing.parameters })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `;${name}=${JSON.stringify(value)}`)
  const input = `(${covered.map((name) => `"${name}"`).join(' ')})${parameters.join('')}`
  const signature = signText(signer, signatureBase(input, requestFields(request))).toString('base64')
  return {
    ...request,
    headers: { ...headers, 'signature-input': `a2a=${input}`, signature: `a2a=:${signature}:` },
  }
}

/** Splits a structured dictionary into its members, at the commas outside quotes. */
const membersOf = (header: Fields[string]): string[] =>
  (String(header ?? '').match(/(?:"(?:[^"\\]|\\.)*"|[^,"])+/g) ?? []).map((member) => member.trim())

const entryIn = (header: Fields[string]) =>
  membersOf(header)
    .findLast((member) => member.startsWith('a2a='))
    ?.slice('a2a='.length)

type Signed = { headers: Fields; bytes: Buffer | string }

/** Returns the reason if these headers do not sign this body and the `required` components for that peer. */
export function signatureFault(
  { headers, bytes }: Signed,
  fingerprint: string,
  required: string[],
  request?: Fields,
): string | undefined {
  const [input, signature] = [entryIn(headers['signature-input']), entryIn(headers.signature)]
  if (input === undefined || signature === undefined) return 'no signature with the label a2a'
  const chain = readChain(headers['a2a-key'])
  if (chain?.fingerprint !== fingerprint) return `an A2A-Key that is no chain of ${fingerprint}`
  const missing = required.find((component) => !componentsOf(input).includes(component))
  if (missing) return `a signature that does not cover ${missing}`
  const lacked = [`keyid="${keyId(chain.current)}"`, 'alg="ed25519"', 'tag="a2a"'].find(
    (parameter) => !input.split(';').includes(parameter),
  )
  if (lacked) return `a signature without ${lacked}`
  if (!membersOf(headers['content-digest']).includes(contentDigest(bytes)))
    return 'a Content-Digest that does not fit the body'
  const base = signatureBase(input, headers, request)
  const holds = isSignedBy(chain.current, base, Buffer.from(signature.split(':')[1] ?? '', 'base64'))
  return holds ? undefined : `a signature that does not verify over ${base}`
}

/** Returns the reason if this is not that peer's answer to that request (EXT-SIGN-5). */
export function replyFault({ http, headers, bytes }: HttpReply, request: SignedRequest, fingerprint: string) {
  const signed = { headers: { ...headers, '@status': String(http) }, bytes }
  return signatureFault(signed, fingerprint, replyComponents, requestFields(request))
}
