import type { Identity, PublicKey } from '@a2a/crypto'
import {
  type CompactJws,
  decodeSegment,
  hasCanonicalSignature,
  splitJws,
  verifyJws,
  verifyJwsAsync,
} from '@a2a/crypto/jws'
import { type Fault, fault } from './fault.ts'
import { hashSyntax } from './hash.ts'
import { type IssuerKeys, keyIndexOf } from './keys.ts'
import { type Shape, tryCanonicalJson } from './shape.ts'

/** Describes one use of JWS: its `typ`, the shape of its payload, and what to call it in a message. */
export type JwsKind = { typ: string; shape: Shape; name: string }

export type ParsedJws<Claims> = CompactJws & { ok: true; kid: string; claims: Claims }

export const maxJwsLength = 8192

const headerPattern = new RegExp(`^\\{"alg":"(?:EdDSA|Ed25519)","kid":"(${hashSyntax})","typ":"([^"]*)"\\}$`)

// RFC 9864 prefers "Ed25519", which many libraries still refuse.
export const headerJson = ({ typ }: JwsKind, { current }: Identity): string =>
  `{"alg":"EdDSA","kid":"${current.id}","typ":"${typ}"}`

/** Checks form and shape, and not the signature. Only the canonical spelling passes, so no two parsers can differ. */
export function parseJws<Claims>(text: unknown, { typ, shape, name }: JwsKind): ParsedJws<Claims> | Fault {
  const jws = typeof text === 'string' && text.length <= maxJwsLength ? splitJws(text) : undefined
  if (!jws || !hasCanonicalSignature(jws))
    return fault('malformed', `the ${name} is not a compact JWS of at most ${maxJwsLength} characters`)
  const { header, payload, signature, signingInput } = jws

  const [, kid, givenTyp] = headerPattern.exec(decodeCanonical(header)) ?? []
  if (kid === undefined || givenTyp !== typ)
    return fault(
      'malformed',
      `the ${name}'s header must be exactly alg EdDSA, a thumbprint kid and typ ${typ}`,
    )

  const json = decodeCanonical(payload)
  const claims = tryParseJson(json)
  const canonical = tryCanonicalJson(shape, claims, 'payload')
  if (typeof canonical !== 'string') return fault('malformed', `the ${name}'s ${canonical.problem}`)
  if (canonical !== json) return fault('malformed', `the ${name}'s payload is not in canonical form`)
  return { ok: true, kid, claims: claims as Claims, header, payload, signature, signingInput }
}

/** Returns an empty string unless `segment` is the canonical spelling of its bytes. */
function decodeCanonical(segment: string): string {
  const bytes = decodeSegment(segment)
  return bytes.toString('base64url') === segment ? bytes.toString('latin1') : ''
}

export function tryParseJson(json: string): unknown {
  try {
    return JSON.parse(json)
  } catch {
    return undefined
  }
}

type Signed = ParsedJws<{ issuer: string }>

/** Checks the form, the shape, the key, the signature and the issuer of a JWS. */
export function verifyClaims<Claims extends { issuer: string }>(
  text: unknown,
  kind: JwsKind,
  keys: IssuerKeys,
): ParsedJws<Claims> | Fault {
  const jws = parseJws<Claims>(text, kind)
  if (!jws.ok) return jws
  const key = keyOf(jws, keys)
  return judge(jws, keys, key && verifyJws(jws, key)) ?? jws
}

/** Checks the key, the signature and the issuer of a parsed JWS, on Node's thread pool. */
export async function signerFaultAsync(jws: Signed, keys: IssuerKeys): Promise<Fault | undefined> {
  const key = keyOf(jws, keys)
  return judge(jws, keys, key && (await verifyJwsAsync(jws, key)))
}

const keyOf = ({ kid }: Signed, keys: IssuerKeys): PublicKey | undefined => keys.keys[keyIndexOf(keys, kid)]

function judge({ kid, claims }: Signed, keys: IssuerKeys, isValid: boolean | undefined): Fault | undefined {
  if (isValid === undefined) return fault('unknown_key', `key ${kid} is not among the issuer's keys`)
  if (!isValid) return fault('bad_signature', `the signature does not verify under key ${kid}`)
  return issuerFault(claims.issuer, keys)
}

export function issuerFault(issuer: string, { fingerprint }: IssuerKeys): Fault | undefined {
  if (issuer === fingerprint) return undefined
  return fault('wrong_issuer', `the issuer is ${issuer}, but these are the keys of ${fingerprint}`)
}
