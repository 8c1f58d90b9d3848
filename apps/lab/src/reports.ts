import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { JsonObject } from '@a2a/core'
import type { Peer } from '@a2a/peer'

export type Report = { id: string; title: string; text: string }
export type LabelledQuery = { id: string; query: string; relevant: string[] }

export const readJsonLines = <Row>(path: string): Row[] =>
  readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))

export const readReports = (folder: string): Report[] => readJsonLines(join(folder, 'reports.jsonl'))
export const readQueries = (folder: string): LabelledQuery[] => readJsonLines(join(folder, 'queries.jsonl'))

export const packetOf = ({ id, title, text }: Report): JsonObject => ({
  id,
  type: 'failure_mode',
  content: { problem: title, fix: text },
  absorption: { method: 'retrieval' },
})

/** Stores each report as a lesson, and says how many the screen held back. Those stay out of the search. */
export async function storeReports(peer: Peer, reports: Report[]): Promise<number> {
  const imported = await Promise.all(reports.map((one) => peer.importPacket(packetOf(one))))
  return imported.filter(({ outcome }) => outcome === 'isolated').length
}
