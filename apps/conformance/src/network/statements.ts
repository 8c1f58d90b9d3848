import { hash } from 'node:crypto'
import { parseJson } from '../json/parse.ts'
import { isObject, type Json, type JsonObject, toPlain } from '../json/value.ts'
import { canonicalJson, pythonJson } from '../json/write.ts'
import { extensionFault } from '../schema.ts'
import { type Identity, isSignedBy, type KeyChain, readChain, signText } from './keys.ts'

const types = { card: 'a2a-profile+jwt', envelope: 'a2a-envelope+jwt', retraction: 'a2a-retraction+jwt' }

export type StatementKind = keyof typeof types
export type Statement = { signer: KeyChain; claims: JsonObject }

// The JSON is deliberately not in canonical form, which a reader must not depend on.
export const encodeJsonPart = (value: JsonObject) => Buffer.from(pythonJson(value)).toString('base64url')

export function decodeJsonPart(text: string): JsonObject | undefined {
  try {
    const value = parseJson(Buffer.from(text, 'base64url'))
    return isObject(value) ? value : undefined
  } catch {
    return undefined
  }
}

export function signToken(signer: Identity, header: JsonObject, claims: JsonObject): string {
  const signed = `${encodeJsonPart(header)}.${encodeJsonPart(claims)}`
  return `${signed}.${signText(signer, signed).toString('base64url')}`
}

export const signStatement = (signer: Identity, kind: StatementKind, claims: JsonObject): string =>
  signToken(signer, { typ: types[kind], alg: 'EdDSA', a2a_keys: signer.text }, claims)

/** Returns `undefined` unless the statement meets EXT-STATEMENT-1 and 2, and its claims fit their schema. */
export function readStatement(text: Json | undefined, kind: StatementKind): Statement | undefined {
  if (typeof text !== 'string' || extensionFault('statement', text)) return undefined
  const [head = '', body = '', signature = ''] = text.split('.')
  const [header, claims] = [decodeJsonPart(head), decodeJsonPart(body)]
  if (!header || header.typ !== types[kind] || extensionFault('statementHeader', header)) return undefined
  const signer = readChain(header.a2a_keys)
  if (!signer || !claims || extensionFault(`${kind}Claims`, claims)) return undefined
  if (!isSignedBy(signer.current, `${head}.${body}`, Buffer.from(signature, 'base64url'))) return undefined
  const named = objectOf(objectOf(claims.profile).identity).fingerprint
  return kind !== 'card' || named === signer.fingerprint ? { signer, claims } : undefined
}

export const objectOf = (value: Json | undefined): JsonObject => (isObject(value) ? value : {})

/** Without `changes`, the card asks for every lesson. */
export const signCard = (owner: Identity, changes: JsonObject = {}, url?: string) =>
  signStatement(owner, 'card', {
    url,
    profile: {
      constraints: [],
      improvement_prefs: [],
      shareable_types: ['failure_mode'],
      identity: { fingerprint: owner.fingerprint },
      ...changes,
    },
  })

export function digestOf(packet: JsonObject): string {
  const { version, nonce, timestamp, signature, provenance, prior_outcomes, ...authored } = packet
  const content = { ...objectOf(packet.content) }
  if (typeof content.chain_truncated === 'boolean') content.chain_truncated = undefined
  if (typeof toPlain(content.chain_dropped_hops ?? null) === 'number') content.chain_dropped_hops = undefined
  return hash('sha256', canonicalJson({ ...authored, content }))
}

/** Builds the context of a packet that has travelled `hops` hops from its author. */
export const envelopeContext = (author: Identity, packet: JsonObject, { hops = 1, hopLimit = 3 } = {}) => ({
  envelope: signStatement(author, 'envelope', { digest: digestOf(packet), hop_limit: hopLimit }),
  hops,
})

export const retractionNotice = (author: Identity, { id }: JsonObject, claims: JsonObject = {}) => ({
  kind: 'retraction',
  statement: signStatement(author, 'retraction', { id, ...claims }),
})
