import { A2AError, errorMessage, isA2AError } from '@a2a/core'
import type { ImportedPacket, Peer } from '@a2a/peer'
import type { FoundPacket, ReadResult } from './entry.ts'
import { findFiles } from './find-files.ts'
import { ImportReport } from './import-report.ts'
import { readFile, readStarter } from './read-file.ts'
import { packetToImport } from './skill-limits.ts'

/** Packets in flight together share a commit. */
const maxInFlight = 400
const maxBytesInFlight = 8 * 2 ** 20

/** These are about one packet. Any other error is about the store, and would meet the next packet too. */
const packetFaults = ['invalid_lesson', 'invalid_json', 'invalid_text', 'id_conflict']

type Attempt = FoundPacket & ({ stored: ImportedPacket } | { thrown: unknown })
type Result = { path: string; entry: Attempt | Exclude<ReadResult, FoundPacket> }

/** @throws A2AError if the store fails. What was stored until then stays. */
export async function runImport(
  peer: Peer,
  paths: string[],
  { project, home, starter }: { project?: string; home?: string; starter?: boolean },
): Promise<ImportReport> {
  const report = new ImportReport()
  const inFlight: Promise<Result>[] = []
  let bytesInFlight = 0

  // Results are reported in the order of the input, whichever is ready first.
  async function settle(): Promise<void> {
    const results = await Promise.all(inFlight.splice(0))
    bytesInFlight = 0
    const [cause] = results.flatMap((result) => record(report, result))
    if (cause === undefined) return
    const message = `${errorMessage(cause)}; the import stopped with ${report.summary.imported} stored, and can be repeated`
    throw new A2AError(isA2AError(cause) ? cause.code : 'store_unavailable', message, { cause })
  }

  async function add(path: string, entry: ReadResult): Promise<void> {
    inFlight.push(attempt(peer, path, entry))
    if ('size' in entry) bytesInFlight += entry.size
    if (inFlight.length >= maxInFlight || bytesInFlight >= maxBytesInFlight) await settle()
  }

  try {
    if (starter) for (const entry of await readStarter(project)) await add('--starter', entry)
    for await (const { path, format, error } of findFiles(paths, home)) {
      if (error !== undefined) await add(path, { line: null, error })
      else if (format === undefined) report.summary.skipped++
      else for await (const entry of readFile(path, format, project)) await add(path, entry)
    }
    await settle()
    return report
  } finally {
    report.end()
  }
}

async function attempt(peer: Peer, path: string, entry: ReadResult): Promise<Result> {
  if (!('packet' in entry)) return { path, entry }
  try {
    return { path, entry: { ...entry, stored: await peer.importPacket(await packetToImport(peer, entry)) } }
  } catch (thrown) {
    return { path, entry: { ...entry, thrown } }
  }
}

/** Returns the store's failure, if that is what the result is. */
function record(report: ImportReport, { path, entry }: Result): unknown[] {
  if ('error' in entry) report.fail(path, entry)
  else if ('warning' in entry) report.warn(path, entry)
  else if ('stored' in entry) report.stored(path, entry, entry.stored)
  else if (!isA2AError(entry.thrown) || !packetFaults.includes(entry.thrown.code)) return [entry.thrown]
  else if (entry.thrown.code === 'id_conflict' && entry.hasDerivedId) report.duplicate()
  else report.fail(path, { line: entry.line, error: entry.thrown.message })
  return []
}
