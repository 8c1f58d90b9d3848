import { continuesChain, type Identity, type KeyChain } from '@a2a/crypto'
import type { HttpRequest, HttpResponse } from '../http.ts'
import { checkContentDigest, contentDigest } from './content-digest.ts'
import { checkSignature, type Fault, readSignature, signatureHeaders } from './signature.ts'

const ownComponents = ['"@status"', '"content-digest"', '"a2a-key"']

/** These headers of the request hold its body's digest, its key and its nonce, so the reply fits no other. */
const binding = ['content-digest', 'signature-input']

const ofRequest = (header: string): string => `"${header}";req`

/** Returns the headers that sign a reply. A request that lacks a binding header still gets its refusal signed. */
export function signReply(
  identity: Identity,
  { status, body }: { status: number; body: string },
  request: Omit<HttpRequest, 'body'>,
): Record<string, string> {
  const headers = { 'content-digest': contentDigest(body), 'a2a-key': identity.text }
  const bound = binding.filter((header) => request.headers[header] !== undefined).map(ofRequest)
  const subject = { request, response: { status, headers } }
  return { ...headers, ...signatureHeaders(identity, subject, [...ownComponents, ...bound]) }
}

/** Returns the signer's key chain, provided that the signer is the peer we meant and the reply answers `request`. */
export function verifyReply(
  response: HttpResponse,
  request: HttpRequest,
  { audience, knownKeys }: { audience: string; knownKeys?: string },
): KeyChain | Fault {
  const { headers, body } = response
  if (headers['a2a-key'] === undefined || headers.signature === undefined) {
    return { fault: 'it is unsigned, although we are paired with this peer' }
  }
  const signature = readSignature(headers, [...ownComponents, ...binding.map(ofRequest)])
  if ('fault' in signature) return signature
  const { chain } = signature
  if (chain.fingerprint !== audience) {
    return { fault: `another peer answers at this address: ${chain.fingerprint}, not ${audience}` }
  }
  if (!continuesChain(chain, knownKeys)) {
    return {
      fault: 'it is signed with a retired key, or one that does not follow from the keys that we know',
    }
  }
  const damaged = checkContentDigest(headers['content-digest'], body)
  if (damaged) return damaged
  const mismatch = checkSignature(signature, [{ request, response }])
  return mismatch ? { fault: `${mismatch.fault}: the reply was changed, or answers another request` } : chain
}
