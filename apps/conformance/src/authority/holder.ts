import type { Expectation } from '../client/expectations.ts'
import { type Reply, refOf } from '../client/reply.ts'
import type { JsonObject } from '../json/value.ts'
import type { Identity } from '../network/keys.ts'
import { pathOn, SigningClient, type SigningOptions } from '../network/member.ts'
import type { SignedRequest } from '../network/signatures.ts'
import { objectOf, signToken } from '../network/statements.ts'
import { kindOf } from '../schema.ts'
import { proofClaims, proofHeader, type Step } from './grants.ts'

/** Gives a request's action and arguments as EXT-AUTH-5 has them, for arguments that are short strings. */
export function stepOf(route: string, body: JsonObject): Step {
  if (route === '/a2a/jobs' || route === '/a2a/consent')
    return { action: String(body.action), args: objectOf(body.args) }
  if (route === '/a2a/feed') return { action: 'a2a.feed', args: {} }
  const kind = route === '/a2a/message' ? kindOf(body) : undefined
  if (kind === 'negotiation') return { action: 'a2a.negotiate', args: { target: body.target_constraint } }
  if (kind !== 'experience-packet') return { action: 'a2a.report', args: {} }
  const { method, target } = objectOf(body.absorption)
  return { action: 'a2a.offer', args: { type: body.type, method, target } }
}

/** These make a holder show something other than its chain and a sound proof. */
export type Departures = {
  proofClaims?: JsonObject
  proofSigner?: Identity
  headers?: Record<string, string | undefined>
}

/** Acts as a key that shows a chain, and a new proof, with each request. */
export class Holder extends SigningClient {
  readonly chain: string
  readonly #departures: Departures

  constructor({ peer, audience, identity }: SigningClient, chain: string, departures: Departures = {}) {
    super(peer, audience, identity)
    this.chain = chain
    this.#departures = departures
  }

  but(departures: Departures): Holder {
    return new Holder(this, this.chain, departures)
  }

  override sign(route: string, body: JsonObject, options?: SigningOptions): SignedRequest {
    const request = super.sign(route, body, options)
    const { proofSigner = this.identity, proofClaims: changes, headers } = this.#departures
    const claims = proofClaims(this.chain, stepOf(route, body), this.audience, request.body)
    const proof = signToken(proofSigner, proofHeader, { ...claims, ...changes })
    return {
      ...request,
      headers: { ...request.headers, 'a2a-grant': this.chain, 'a2a-proof': proof, ...headers },
    }
  }

  /** Sends a message with no signature but the proof's. */
  sendUnsigned(message: JsonObject, expectation: Expectation, step?: string): Promise<Reply> {
    const { headers, body } = this.sign('/a2a/message', message)
    const shown = { 'A2A-Grant': headers['a2a-grant'], 'A2A-Proof': headers['a2a-proof'] }
    const target = pathOn(this.peer, '/a2a/message')
    return this.peer.request({ target, headers: shown, body }, expectation, { step, ref: refOf(message) })
  }
}
