import { nowSeconds, unique } from '../client/peer-client.ts'
import type { Json, JsonObject } from '../json/value.ts'
import { type Identity, isSignedBy, keyId } from '../network/keys.ts'
import { assertFitsSchema, assertThat } from '../network/member.ts'
import { decodeJsonPart, objectOf, signToken } from '../network/statements.ts'
import { sha256 } from '../records/record.ts'

export type Step = { action: string; args: JsonObject }

export const grantHeader = { typ: 'aat+jwt', alg: 'Ed25519' }
export const proofHeader = { typ: 'aat-pop+jwt', alg: 'Ed25519' }

export const wholeSeconds = () => Math.floor(nowSeconds())
export const jwkOf = (x: string) => ({ kty: 'OKP', crv: 'Ed25519', x })
export const uriOf = (id: string) => `urn:ietf:params:oauth:jwk-thumbprint:sha-256:${id}`

const lastGrant = (chain: string) => chain.slice(chain.lastIndexOf('~') + 1)

/** These two read the chain's last grant. */
export const hashOf = (chain: string) => sha256(lastGrant(chain).split('.', 2).join('.'))
export const claimsOf = (chain: string) => decodeJsonPart(lastGrant(chain).split('.')[1] ?? '') ?? {}

export const withScope = (tools: Json) => ({
  authorization_details: [{ type: 'attenuating_agent_token', tools }],
})

export const scopeOf = ({ authorization_details: details }: JsonObject) =>
  objectOf((details as Json[]).map(objectOf).find(({ type }) => type === 'attenuating_agent_token')?.tools)

export const holderOf = ({ cnf }: JsonObject) => objectOf(objectOf(cnf).jwk).x

/** Builds the claims of a root in a new workflow, for the holder of this key. */
export const rootClaims = (issuer: Identity, holderKey: string, scope: Json): JsonObject => ({
  jti: unique('grant'),
  iss: uriOf(issuer.fingerprint),
  iat: wholeSeconds() - 60,
  exp: wholeSeconds() + 3600,
  cnf: { jwk: jwkOf(holderKey) },
  del_depth: 0,
  del_max_depth: 4,
  workflow: unique('workflow'),
  ...withScope(scope),
})

/** Adds a child that is as wide as the chain's last grant, but for `changes`. */
export function handOn(chain: string, signer: Identity, holderKey: string, changes: JsonObject = {}): string {
  const { iat, exp, del_depth, del_max_depth, authorization_details } = claimsOf(chain)
  return `${chain}~${signToken(signer, grantHeader, {
    ...{ iat, exp, del_max_depth, authorization_details },
    jti: unique('grant'),
    iss: uriOf(keyId(signer.current)),
    cnf: { jwk: jwkOf(holderKey) },
    del_depth: Number(del_depth) + 1,
    par_hash: hashOf(chain),
    ...changes,
  })}`
}

export const proofClaims = (chain: string, { action, args }: Step, audience: string, body: string) => ({
  jti: unique('proof'),
  iat: wholeSeconds(),
  aat_id: claimsOf(chain).jti,
  aat_hash: hashOf(chain),
  aat_tool: action,
  hta: args,
  aat_aud: audience,
  nonce: sha256(body),
})

export const signRevocation = (revoker: Identity, chain: string) =>
  signToken(revoker, { typ: 'a2a-revocation+jwt', alg: 'EdDSA', a2a_keys: revoker.text }, { chain })

/** Returns the claims of a token that this key must have signed, and that must fit the schema. */
export function verifiedClaims(kind: 'grant' | 'proof' | 'revocation', token: Json | undefined, key: string) {
  const [head = '', payload = '', signature = ''] = String(token).split('.')
  const isSigned = isSignedBy(key, `${head}.${payload}`, Buffer.from(signature, 'base64url'))
  assertThat(isSigned, `a ${kind} that the peer's current key has signed`, token)
  assertFitsSchema(`${kind}Header`, decodeJsonPart(head))
  return assertFitsSchema(`${kind}Claims`, decodeJsonPart(payload))
}
