import { canonicalJson, isJsonObject, type JsonObject, parseJson } from '@a2a/core'
import type { Identity } from '../identity.ts'
import { type KeyChain, readKeyChain } from '../key-chain.ts'
import { decodeSegment, signJws, splitJws, toSigningInput, verifyJws, verifyJwsAsync } from './compact.ts'

/** It proves who said it, and nothing about whether to trust them: compare `signer.fingerprint` with one that you know. */
export type Statement = { signer: KeyChain; claims: JsonObject }

const maxStatementLength = 65_536

/** Returns a compact JWS that carries its signer's key chain, so that anyone can check it however many hands it has passed. */
export function signStatement(identity: Identity, type: string, claims: JsonObject): string {
  const header = { alg: 'EdDSA', typ: type, a2a_keys: identity.text }
  return signJws(toSigningInput(canonicalJson(header), canonicalJson(claims)), identity)
}

/** Returns `undefined` unless it is a statement of this `type`, signed by the current key of the chain that it carries. */
export function verifyStatement(text: unknown, type: string): Statement | undefined {
  const read = readStatement(text, type)
  return read && verifyJws(read.jws, read.statement.signer.current) ? read.statement : undefined
}

/** Verifies as `verifyStatement` does, but on Node's thread pool. */
export async function verifyStatementAsync(text: unknown, type: string): Promise<Statement | undefined> {
  const read = readStatement(text, type)
  return read && (await verifyJwsAsync(read.jws, read.statement.signer.current)) ? read.statement : undefined
}

function readStatement(text: unknown, type: string) {
  const jws = typeof text === 'string' && text.length <= maxStatementLength ? splitJws(text) : undefined
  if (!jws) return undefined
  const { alg, typ, crit, a2a_keys } = decodeObject(jws.header) ?? {}
  if (alg !== 'EdDSA' || typ !== type || crit !== undefined || typeof a2a_keys !== 'string') return undefined
  const [signer, claims] = [readKeyChain(a2a_keys), decodeObject(jws.payload)]
  return signer && claims && { jws, statement: { signer, claims } }
}

function decodeObject(segment: string): JsonObject | undefined {
  try {
    const value = parseJson(decodeSegment(segment))
    return isJsonObject(value) ? value : undefined
  } catch {
    return undefined
  }
}
