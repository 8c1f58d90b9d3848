import type { RecordClaims } from './definitions.ts'
import { ExportVerifier } from './export.ts'
import { Fault, type FaultCode, fail } from './fault.ts'
import type { Issuer } from './issuer.ts'
import { verifyRecord } from './jws.ts'
import { AUDIT_LIMITS } from './limits.ts'
import { linesOf } from './lines.ts'
import type { ExportSummary } from './summary.ts'

/** `{"`, with which a JWS header begins, in base64url. No line of an export begins so. */
const JWS_START = 'eyJ'

export interface RecordSummary {
  kind: 'record'
  issuer: string
  key: string
  key_retired: boolean
  hash: string
  claims: RecordClaims
}

export type Summary = ExportSummary | RecordSummary
export type Verdict =
  ({ valid: true } & Summary) | { valid: false; line: number; code: FaultCode; cause: string }

interface LineVerifier {
  add(line: Buffer, place: number): void
  summary(): Summary | undefined
}

/** Verifies an export, or a file that holds one record, and stops reading at the first fault. */
export async function verifyFile(
  chunks: AsyncIterable<Buffer>,
  issuer: Issuer,
  limits = AUDIT_LIMITS,
): Promise<Verdict> {
  let verifier: LineVerifier | undefined
  let place = 1
  try {
    for await (const line of linesOf(chunks)) {
      if (verifier) verifier.add(line, place)
      else if (line.toString().startsWith(JWS_START)) verifier = loneRecord(line, issuer)
      else verifier = new ExportVerifier(line, issuer, limits)
      place++
    }
    return { valid: true, ...(verifier?.summary() ?? fail('truncated', 'the file ends before a seal')) }
  } catch (error) {
    if (!(error instanceof Fault)) throw error
    return { valid: false, line: error.line ?? place, code: error.code, cause: error.message }
  }
}

function loneRecord(firstLine: Buffer, issuer: Issuer): LineVerifier {
  const { claims, key, hash } = verifyRecord(firstLine.toString(), issuer)
  return {
    add(line) {
      if (line.length > 0) fail('misplaced', 'the file goes on after its one record')
    },
    summary: () => ({
      kind: 'record',
      issuer: claims.issuer,
      key: key.kid,
      key_retired: key.age > 0,
      hash,
      claims,
    }),
  }
}
