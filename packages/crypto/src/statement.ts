import { canonicalJson, isJsonObject, type JsonObject, parseJson } from '@a2a/core'
import { type Identity, signBytes } from './identity.ts'
import { type KeyChain, readKeyChain, verifySignature } from './key-chain.ts'

/** It proves who said it, and nothing about whether to trust them: compare `signer.fingerprint` with one that you know. */
export type Statement = { signer: KeyChain; claims: JsonObject }

const maxStatementLength = 65_536

/** A compact JWS that carries its signer's key chain, so that anyone can check it however many hands it has passed. */
export function signStatement(identity: Identity, type: string, claims: JsonObject): string {
  const signed = [{ alg: 'EdDSA', typ: type, a2a_keys: identity.text }, claims]
    .map((part) => Buffer.from(canonicalJson(part)).toString('base64url'))
    .join('.')
  return `${signed}.${signBytes(identity, Buffer.from(signed)).toString('base64url')}`
}

/** `undefined` unless it is a statement of this `type`, signed by the current key of the chain that it carries. */
export function verifyStatement(jws: unknown, type: string): Statement | undefined {
  if (typeof jws !== 'string' || jws.length > maxStatementLength) return undefined
  const [, signed = '', header = '', claims = '', signature = ''] =
    /^(([\w-]+)\.([\w-]+))\.([\w-]{86})$/.exec(jws) ?? []
  const { alg, typ, crit, a2a_keys } = decode(header) ?? {}
  if (alg !== 'EdDSA' || typ !== type || crit !== undefined || typeof a2a_keys !== 'string') return undefined

  const signer = readKeyChain(a2a_keys)
  if (!signer || !verifySignature(signer.current, Buffer.from(signed), Buffer.from(signature, 'base64url')))
    return undefined
  const decoded = decode(claims)
  return decoded && { signer, claims: decoded }
}

function decode(part: string): JsonObject | undefined {
  try {
    const value = parseJson(Buffer.from(part, 'base64url'))
    return isJsonObject(value) ? value : undefined
  } catch {
    return undefined
  }
}
