import { errorMessage } from '@a2a/core'
import { type Identity, type KeyChain, readKeyChain, signBytes, verifySignature } from '@a2a/crypto'
import { httpbis, type Request, type Response } from 'http-message-signatures'
import {
  type InnerList,
  isInnerList,
  type Parameters,
  parseItem,
  serializeInnerList,
  serializeItem,
} from 'structured-headers'
import type { ReceivedHeaders } from '../http.ts'
import { oneLine } from '../one-line.ts'
import { memberOf } from './dictionary.ts'

/** A signature covers either a request, or a response together with the request that it answers. */
export type SignedMessage = { request: Request; response?: Response }

/** This signature is well formed, but has not been verified yet. */
export type Signature = { chain: KeyChain; input: InnerList; parameters: Parameters; bytes: Uint8Array }

/** The fault is one line that is safe to print and to send. */
export type Fault = { fault: string }

const label = 'a2a'
const algorithm = 'ed25519'

// Each component adds a whole header to the text that we hash.
const maxComponents = 32

/** `components` are spelled as in Signature-Input. */
export function signatureHeaders(
  identity: Identity,
  subject: SignedMessage,
  components: string[],
  stamp?: { created: number; nonce: string },
): Record<string, string> {
  const parameters = { ...stamp, keyid: identity.current.id, alg: algorithm, tag: label }
  const input: InnerList = [components.map((name) => parseItem(name)), new Map(Object.entries(parameters))]
  const signature = signBytes(identity, signatureBase(subject, input))
  return {
    'signature-input': `${label}=${serializeInnerList(input)}`,
    signature: `${label}=:${signature.toString('base64')}:`,
  }
}

/** Finds our signature in `headers`, and checks that it covers `required` and names the current key of A2A-Key. */
export function readSignature(headers: ReceivedHeaders, required: string[]): Signature | Fault {
  const input = memberOf(headers['signature-input'], label)
  if (!input || !isInnerList(input)) return { fault: `Signature-Input has no readable entry '${label}'` }
  const bytes = memberOf(headers.signature, label)?.[0]
  if (!(bytes instanceof ArrayBuffer)) return { fault: `Signature has no readable entry '${label}'` }

  const [items, parameters] = input
  if (items.length > maxComponents) return { fault: `the signature has over ${maxComponents} components` }
  const covered = new Set(items.map((item) => serializeItem(item)))
  if (covered.size < items.length) return { fault: 'the signature lists a component twice' }
  const missing = required.filter((component) => !covered.has(component))
  if (missing.length > 0) return { fault: `the signature does not cover ${missing.join(', ')}` }
  if (parameters.get('tag') !== label) return { fault: `the signature's tag is not '${label}'` }
  if (parameters.get('alg') !== algorithm) return { fault: `the signature's alg is not '${algorithm}'` }

  const chain = readKeyChain(headers['a2a-key'] ?? '')
  if (chain === undefined) return { fault: 'A2A-Key is not a valid key chain' }
  // A reply is bound to Signature-Input, and only through this to the key that asked.
  if (parameters.get('keyid') !== chain.current.id) {
    return { fault: "the signature's keyid is not the current key of A2A-Key" }
  }
  return { chain, input, parameters, bytes: new Uint8Array(bytes) }
}

/** Passes if the signature holds for one of `subjects`. */
export function checkSignature(
  { chain, input, bytes }: Signature,
  subjects: SignedMessage[],
): Fault | undefined {
  try {
    const holds = subjects.some((subject) =>
      verifySignature(chain.current, signatureBase(subject, input), bytes),
    )
    return holds ? undefined : { fault: 'the signature does not match' }
  } catch (error) {
    return { fault: `the signature covers what cannot be read: ${oneLine(errorMessage(error), 120)}` }
  }
}

/**
 * Builds the signature base of RFC 9421, section 2.5. We cannot use the library's `verifyMessage`, because it
 * reads the system's clock, accepts any label, and takes `content-digest;req` for `content-digest` when it checks
 * coverage.
 */
function signatureBase({ request, response }: SignedMessage, input: InnerList): Buffer {
  const config = { fields: input[0].map((item) => serializeItem(item)) }
  const lines = response
    ? httpbis.createSignatureBase(config, response, request)
    : httpbis.createSignatureBase(config, request)
  lines.push(['"@signature-params"', [serializeInnerList(input)]])
  return Buffer.from(httpbis.formatSignatureBase(lines))
}
