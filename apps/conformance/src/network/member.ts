import { type Expectation, reply } from '../client/expectations.ts'
import { Mismatch, type PeerClient } from '../client/peer-client.ts'
import { type Reply, refOf } from '../client/reply.ts'
import type { Json, JsonObject } from '../json/value.ts'
import { pythonJson } from '../json/write.ts'
import { extensionFault } from '../schema.ts'
import { type Identity, newIdentity } from './keys.ts'
import { replyFault, type SignatureInput, type SignedRequest, signPost } from './signatures.ts'
import { readStatement, type Statement, signCard } from './statements.ts'

export type SigningOptions = Partial<SignatureInput> & { step?: string }

export const notRefused = reply(
  'HTTP 200, a JSON object that is no result',
  ({ http, body, result }) => http === 200 && body !== undefined && result === undefined,
)

/** Asserts something about a reply that has already arrived. */
export function assertThat(holds: unknown, expected: string, received: Json | undefined): asserts holds {
  if (!holds) throw new Mismatch({ expected, received: pythonJson(received ?? null).slice(0, 1000) })
}

export function assertFitsSchema(definition: string, value: JsonObject = {}): JsonObject {
  const fault = extensionFault(definition, value)
  assertThat(!fault, `what fits "${definition}" in the schema, but ${fault}`, value)
  return value
}

export const pathOn = ({ url }: PeerClient, route: string) => url.pathname.replace(/\/+$/, '') + route

export const urlOn = (peer: PeerClient, route = '') => peer.url.origin + pathOn(peer, route)

export async function fetchDocument(peer: PeerClient, name: string, definition: string): Promise<JsonObject> {
  const target = pathOn(peer, `/.well-known/${name}`)
  const headers = { 'Content-Length': undefined, 'Content-Type': undefined }
  return assertFitsSchema(
    definition,
    (await peer.request({ method: 'GET', target, headers }, notRefused)).body,
  )
}

export function cardIn(body: JsonObject): Statement {
  const read = readStatement(body.card, 'card')
  assertThat(read, 'a card that verifies, with its signer as the identity of its profile', body.card)
  return read
}

/**
 * Acts as one of the suite's keys, whether or not the peer has paired with it, and verifies every reply's
 * signature.
 */
export class SigningClient {
  readonly peer: PeerClient
  /** This is the peer's fingerprint. */
  readonly audience: string
  readonly identity: Identity

  constructor(peer: PeerClient, audience: string, identity = newIdentity()) {
    this.peer = peer
    this.audience = audience
    this.identity = identity
  }

  sign(route: string, body: JsonObject, options: SigningOptions = {}): SignedRequest {
    const signing = { signer: this.identity, audience: this.audience, ...options }
    return signPost(urlOn(this.peer, route), pythonJson(body), signing)
  }

  async post(request: SignedRequest, expectation: Expectation, step?: string, ref?: string): Promise<Reply> {
    const { url, headers, body } = request
    const target = new URL(url).pathname
    const got = await this.peer.request({ target, headers, body }, expectation, { step, ref })
    const fault = replyFault(got, request, this.audience)
    if (!fault) return got
    throw new Mismatch({ step, expected: 'a signed reply that is bound to its request', received: fault })
  }

  send(message: JsonObject, expectation: Expectation, options: SigningOptions = {}): Promise<Reply> {
    return this.post(this.sign('/a2a/message', message, options), expectation, options.step, refOf(message))
  }

  call(
    route: string,
    body: JsonObject,
    expectation: Expectation,
    options: SigningOptions = {},
  ): Promise<Reply> {
    return this.post(this.sign(route, body, options), expectation, options.step)
  }

  /** Returns the body of the reply, which must fit `definition` and must not be a refusal. */
  async ask(route: string, body: JsonObject, definition: string, step?: string): Promise<JsonObject> {
    return assertFitsSchema(definition, (await this.call(route, body, notRefused, { step })).body)
  }

  async pair(secret: string, step = 'pairing'): Promise<this> {
    const request = { secret, name: 'conformance', card: signCard(this.identity) }
    const { signer } = cardIn(await this.ask('/a2a/pair', request, 'pairReply', step))
    assertThat(signer.fingerprint === this.audience, `a card by ${this.audience}`, signer.fingerprint)
    return this
  }

  notify(notice: JsonObject, step?: string): Promise<JsonObject> {
    return this.ask('/a2a/notice', notice, 'noticeReply', step)
  }
}
