import { createHash } from 'node:crypto'
import type { Json, JsonObject } from '../json/value.ts'
import { canonicalJson } from '../json/write.ts'
import { isSignedBy, keyId } from '../network/keys.ts'
import { decodeJsonPart, objectOf } from '../network/statements.ts'
import { extensionFault } from '../schema.ts'

/** An issuer keeps a log. Its `keys` are in base64url, with the newest first. */
export type Issuer = { keys: string[]; fingerprint: string }

export type SignedRecord = { text: string; hash: string; claims: JsonObject }

export const sha256 = (bytes: string | Uint8Array) => createHash('sha256').update(bytes).digest('base64url')

/** Reads an issuer's published keys (AUDIT-KEY-1). */
export function issuerOf(jwks: JsonObject): Issuer {
  const keys = (jwks.keys as JsonObject[]).map(({ x }) => String(x))
  return { keys, fingerprint: keyId(keys.at(-1) ?? '') }
}

/** A record's names are ASCII and its numbers whole, and for those RFC 8785 and JSON-8 to 10 agree. */
function canonicalPart(part: string, definition: string): JsonObject | undefined {
  const value = decodeJsonPart(part)
  if (!value || extensionFault(definition, value)) return undefined
  return Buffer.from(JSON.stringify(JSON.parse(canonicalJson(value)))).toString('base64url') === part
    ? value
    : undefined
}

/** Checks that a record's claims agree with each other (AUDIT-RECORD-3). */
function isCoherent({ authority, span, previous, epoch }: JsonObject): boolean {
  const { chain, grant } = objectOf(authority)
  const { from_ms = 0, to_ms = 0 } = objectOf(span)
  const endsWithGrant = !Array.isArray(chain) || chain.at(-1) === grant
  return endsWithGrant && Number(from_ms) <= Number(to_ms) && objectOf(previous).epoch !== epoch
}

/** Returns `undefined` unless the record meets AUDIT-JWS-2. */
export function readRecord(text: Json | undefined, { keys, fingerprint }: Issuer): SignedRecord | undefined {
  if (typeof text !== 'string' || extensionFault('jws', text)) return undefined
  const [head = '', payload = '', signature = ''] = text.split('.')
  const [header, claims] = [canonicalPart(head, 'jwsHeader'), canonicalPart(payload, 'recordClaims')]
  if (header?.typ !== 'a2a-decision+jwt' || claims?.issuer !== fingerprint || !isCoherent(claims))
    return undefined
  const key = keys.find((each) => keyId(each) === header.kid)
  const signed = `${head}.${payload}`
  const holds = key !== undefined && isSignedBy(key, signed, Buffer.from(signature, 'base64url'))
  return holds ? { text, hash: sha256(signed), claims } : undefined
}
