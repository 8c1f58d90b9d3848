import { createHash } from 'node:crypto'
import { type Fault, fault } from '../fault.ts'
import type { IssuerKeys } from '../keys.ts'
import { type ByteSource, splitLines } from '../lines.ts'
import { type ParsedJws, verifyClaims } from '../signed-claims.ts'
import { BodyCheck } from './body-check.ts'
import type { LineFault } from './epoch-check.ts'
import {
  filterShape,
  type HeaderClaims,
  headerKind,
  maxLineBytes,
  parseLine,
  type SealClaims,
  sealKind,
} from './format.ts'
import { SignatureQueue } from './signature-queue.ts'
import type { ExportSummary } from './summary.ts'

/** `line` counts from 1. A file that ends too soon is at fault on the line that is missing. */
export type ExportVerdict = { ok: true; summary: ExportSummary } | (Fault & { line: number })

const bom = Buffer.from('\ufeff')

/** Verifies an export as it streams by, and stops at the first fault. Only a failure to read `source` throws. */
export async function verifyExport(source: ByteSource, keys: IssuerKeys): Promise<ExportVerdict> {
  const signatures = new SignatureQueue(keys)
  const digest = createHash('sha256')
  let body: BodyCheck | undefined
  let summary: ExportSummary | undefined
  let number = 0

  function checkLine(bytes: Buffer): LineFault | undefined {
    if (summary) return bytes.length === 0 ? undefined : fault('misplaced', 'nothing may follow the seal')
    if (bytes.length > maxLineBytes) return fault('line_too_long', `a line has at most ${maxLineBytes} bytes`)
    const line = parseLine(bytes.toString())
    if (!line) return fault('malformed', describeUnreadable(bytes))
    if (line.line !== number)
      return fault('line_number', `this line is numbered ${line.line}: a line was dropped, repeated or moved`)

    if ('checkpoint' in line && line.seal !== undefined) digest.update(line.checkpoint)
    else digest.update(bytes).update('\n')

    if (!body) {
      if (!('header' in line)) return fault('misplaced', 'an export must begin with its header')
      const header = verifyClaims<HeaderClaims>(line.header, headerKind, keys)
      if (!header.ok) return header
      body = new BodyCheck(header, keys)
      return undefined
    }
    if ('header' in line) return fault('misplaced', 'an export has one header')
    if ('record' in line) return body.record(line, (jws) => signatures.add(jws, number))

    const wrong = body.checkpoint(line.checkpoint)
    if (wrong || line.seal === undefined) return wrong
    const seal = verifyClaims<SealClaims>(line.seal, sealKind, keys)
    const unsealed = seal.ok ? sealFault(seal, body.header, number, digest.digest('base64url')) : seal
    if (!unsealed) summary = body.summary()
    return unsealed
  }

  let found: LineFault | undefined
  for await (const { bytes } of splitLines(source, maxLineBytes + bom.length + 1)) {
    found = checkLine(trimmed(bytes, ++number === 1))
    if (found) break
    const forged = signatures.isFull && (await signatures.settle('batch'))
    if (forged) return { line: number, ...forged }
  }

  // The signatures still pending are of earlier lines, or of the faulty one itself.
  found = (await signatures.settle('all')) ?? found
  if (found) return { line: number, ...found }
  if (summary) return { ok: true, summary }
  return { line: number + 1, ...fault('truncated', 'the file ends before its sealed checkpoint') }
}

function trimmed(bytes: Buffer, isFirst: boolean): Buffer {
  const start = isFirst && bom.equals(bytes.subarray(0, bom.length)) ? bom.length : 0
  return bytes.subarray(start, bytes.at(-1) === 13 ? -1 : undefined)
}

function describeUnreadable(bytes: Buffer): string {
  if (bytes.length === 0) return 'the line is empty'
  if (bytes[0] === 0xff || bytes[0] === 0xfe) return 'the file looks like UTF-16, and an export is UTF-8'
  return 'this is not a line of an export in its canonical form: it was changed or cut short'
}

function sealFault(
  seal: ParsedJws<SealClaims>,
  header: ParsedJws<HeaderClaims>,
  lines: number,
  digest: string,
) {
  const { claims } = seal
  if (seal.kid !== header.kid) return fault('key_order', "the seal is not signed by the header's key")
  if (
    claims.time_ms !== header.claims.time_ms ||
    filterShape(claims.filter) !== filterShape(header.claims.filter)
  )
    return fault('seal_mismatch', 'the seal and the header are of different exports')
  if (claims.lines !== lines)
    return fault('seal_mismatch', `the seal covers ${claims.lines} lines, and there are ${lines}`)
  if (claims.digest !== digest)
    return fault('seal_mismatch', 'the lines above are not those that were sealed')
  return undefined
}
