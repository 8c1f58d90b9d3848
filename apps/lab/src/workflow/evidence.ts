import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type ExportSummary, type RecordClaims, readJwks, readRecord, verifyExport } from '@a2a/audit'
import type { OperatorName } from './operators.ts'
import type { Sandbox } from './sandbox.ts'

/** A log holds all of an operator's records, once they have verified. */
export type VerifiedLog = ExportSummary & { claims: RecordClaims[] }

/** Saves the keys that an operator publishes, as anyone could. */
export async function fetchKeys({ folder }: Sandbox, name: OperatorName): Promise<void> {
  const url = readFileSync(join(folder, `${name}.url`), 'utf8')
  const response = await fetch(`${url}/.well-known/jwks.json`)
  writeFileSync(join(folder, `${name}.jwks.json`), await response.text())
}

/** Exports an operator's log, and verifies it under the keys that were saved at the start. */
export async function verifiedLog(sandbox: Sandbox, name: OperatorName): Promise<VerifiedLog> {
  const text = await sandbox.run('a2a', 'audit', 'export', '--home', name)
  const keys = readJwks(JSON.parse(readFileSync(join(sandbox.folder, `${name}.jwks.json`), 'utf8')))
  const verdict = await verifyExport(text, keys)
  if (!verdict.ok) throw new Error(`the ${name}'s log fails at line ${verdict.line}: ${verdict.detail}`)

  const lines = text.trimEnd().split('\n')
  const claims = lines.flatMap((line) => readRecord(JSON.parse(line).record)?.claims ?? [])
  return { ...verdict.summary, claims }
}

type Pattern = Partial<Pick<RecordClaims, 'outcome' | 'action' | 'reason'>> & { workflow?: string }

export const recordsIn = ({ claims }: VerifiedLog, { workflow, ...pattern }: Pattern): RecordClaims[] =>
  claims.filter(
    (record) =>
      (workflow === undefined || record.authority?.workflow === workflow) &&
      Object.entries(pattern).every(([member, value]) => record[member as keyof typeof pattern] === value),
  )

/** Prints a claim with its verdict. One that does not hold fails the process. */
export function reportClaim(holds: boolean, text: string): void {
  console.log(`  ${holds ? 'holds' : 'FAILS'}  ${text}`)
  if (!holds) process.exitCode = 1
}
