import { grantHeader, handOn, jwkOf, rootClaims } from '../../authority/grants.ts'
import { Holder } from '../../authority/holder.ts'
import { rejected, rejectedStarting, result } from '../../client/expectations.ts'
import type { PeerClient } from '../../client/peer-client.ts'
import type { Json, JsonObject } from '../../json/value.ts'
import { newIdentity } from '../../network/keys.ts'
import { SigningClient } from '../../network/member.ts'
import { unpairedClient } from '../../network/pairing.ts'
import { signToken } from '../../network/statements.ts'
import { auditorOf } from '../../records/auditor.ts'

/** The peer trusts the roots that this key signs. It is made once, so that the cases share a process. */
export const issuer = newIdentity()

export const trustRoot = { action: 'trust-root', args: { jwk: jwkOf(issuer.current) } }

export const everyAction = { 'a2a.offer': {}, 'a2a.negotiate': {}, 'a2a.report': {}, 'a2a.feed': {} }

export const allowed = result('not rejected', ({ status }) => status !== 'rejected')
export const unauthorized = (code: string) => rejectedStarting(`unauthorized: ${code}:`)
export const consentRequired = rejected('consent_required')

export const rootFor = (holderKey: string, scope: Json = everyAction, changes: JsonObject = {}) =>
  signToken(issuer, grantHeader, { ...rootClaims(issuer, holderKey, scope), ...changes })

/** Gives the client a new root. */
export const granted = (client: SigningClient, scope?: Json, changes?: JsonObject) =>
  new Holder(client, rootFor(client.identity.current, scope, changes))

/** Creates a key that is not paired, and holds a new root. */
export const newHolder = async (peer: PeerClient, scope?: Json, changes?: JsonObject) =>
  granted(await unpairedClient(peer), scope, changes)

/** Has the holder hand its chain on to a new key. */
export function delegateOf({ peer, audience, identity, chain }: Holder, changes?: JsonObject): Holder {
  const client = new SigningClient(peer, audience)
  return new Holder(client, handOn(chain, identity, client.identity.current, changes))
}

export const currentKeyOf = async (peer: PeerClient) => String((await auditorOf(peer)).issuer.keys[0])
