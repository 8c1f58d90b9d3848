import type { Fault } from '../fault.ts'
import { sha256 } from '../hash.ts'
import type { IssuerKeys } from '../keys.ts'
import { type ParsedJws, parseJws, signerFaultAsync, verifyClaims } from '../signed-claims.ts'
import { recordKind } from './claims.ts'
import type { AuditRecord, RecordClaims } from './types.ts'

export type RecordVerdict = { ok: true; record: AuditRecord } | Fault

/** Checks a record's form, shape, signature and issuer. */
export function verifyRecord(jws: unknown, keys: IssuerKeys): RecordVerdict {
  const verified = verifyClaims<RecordClaims>(jws, recordKind, keys)
  return verified.ok ? { ok: true, record: recordOf(verified) } : verified
}

/** Checks as `verifyRecord` does, but on Node's thread pool, so that many can be checked at once. */
export async function verifyRecordAsync(jws: unknown, keys: IssuerKeys): Promise<RecordVerdict> {
  const parsed = parseJws<RecordClaims>(jws, recordKind)
  return parsed.ok
    ? ((await signerFaultAsync(parsed, keys)) ?? { ok: true, record: recordOf(parsed) })
    : parsed
}

/** Returns what a record says, if it has a record's form and shape. Anyone could have written it. */
export function readRecord(jws: unknown): AuditRecord | undefined {
  const parsed = parseRecord(jws)
  return parsed.ok ? recordOf(parsed) : undefined
}

export const parseRecord = (jws: unknown) => parseJws<RecordClaims>(jws, recordKind)

export const recordOf = ({ signingInput, signature, kid, claims }: ParsedJws<RecordClaims>): AuditRecord => ({
  jws: `${signingInput}.${signature}`,
  hash: sha256(signingInput),
  kid,
  claims,
})
