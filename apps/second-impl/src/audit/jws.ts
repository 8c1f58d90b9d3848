import { plain } from '../schema-input.ts'
import { decode, sha256 } from './bytes.ts'
import { type Definitions, fitted, type RecordClaims } from './definitions.ts'
import { fail } from './fault.ts'
import { hasSigned, type Issuer, type Key } from './issuer.ts'
import { readCanonical } from './read-canonical.ts'

const OBJECTS = {
  recordClaims: { noun: 'the record', typ: 'a2a-decision+jwt' },
  exportClaims: { noun: 'the export header', typ: 'a2a-export+jwt' },
  sealClaims: { noun: 'the seal', typ: 'a2a-export-seal+jwt' },
}

export interface Signed<Claims> {
  jws: string
  claims: Claims
  key: Key
  /** Of the signed text (AUDIT-RECORD-1). */
  hash: string
}

export type SignedRecord = Signed<RecordClaims>

export const verifyRecord = (jws: string, issuer: Issuer): SignedRecord =>
  verifyJws('recordClaims', jws, issuer, checkBeyondSchema)

/** The steps of AUDIT-JWS-2, in order. */
export function verifyJws<Name extends keyof typeof OBJECTS>(
  name: Name,
  jws: string,
  issuer: Issuer,
  checkClaims?: (claims: Definitions[Name]) => void,
): Signed<Definitions[Name]> {
  const { noun, typ } = OBJECTS[name]
  fitted('jws', jws, () =>
    fail('malformed', `${noun} is not a compact Ed25519 JWS of at most 8,192 characters`),
  )
  const [head, payload, signature] = jws.split('.').map((part) => decode(part, 'base64url'))
  if (!head || !payload || !signature) fail('malformed', `a part of ${noun} is not valid base64url`)

  const header = readPart('jwsHeader', head, `${noun}'s JWS header`)
  if (header.typ !== typ) fail('malformed', `${noun} has the typ ${header.typ}, not ${typ}`)
  const claims = readPart(name, payload, `${noun}'s payload`)
  checkClaims?.(claims)

  const key =
    issuer.key(header.kid) ?? fail('unknown_key', `${noun}'s key, ${header.kid}, is not in the JWKS`)
  const signedText = jws.slice(0, jws.lastIndexOf('.'))
  if (!hasSigned(key, signedText, signature)) fail('bad_signature', `${noun}'s signature does not verify`)
  if (claims.issuer !== issuer.fingerprint) {
    fail('wrong_issuer', `${noun}'s issuer is ${claims.issuer}, but the JWKS ends with ${issuer.fingerprint}`)
  }
  return { jws, claims, key, hash: sha256(signedText).toString('base64url') }
}

const readPart = <Name extends keyof Definitions>(name: Name, bytes: Buffer, what: string) =>
  fitted(name, plain(readCanonical(bytes, what)), (why) => fail('malformed', `${what} ${why}`))

/** AUDIT-RECORD-3 */
function checkBeyondSchema({ authority, span, previous, epoch }: RecordClaims): void {
  if (authority && authority.chain.at(-1) !== authority.grant) {
    fail('malformed', "the record's chain of authority does not end with its grant")
  }
  if (span && span.from_ms > span.to_ms) fail('malformed', "the record's span ends before it begins")
  if (previous?.epoch === epoch) fail('malformed', 'the record names its own epoch as the previous one')
}
