import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createPeer } from '@a2a/peer'
import { median, report } from './figures.ts'
import { readQueries, readReports, storeReports } from './reports.ts'

const lessonCount = 10_000
const rounds = 41

export async function measureColdStart(folder: string): Promise<void> {
  const home = mkdtempSync(join(tmpdir(), 'a2a-lab-'))
  try {
    await fill(home, folder)
    const bin = createRequire(import.meta.url).resolve('@a2a/reference-peer/bin/a2a.js')
    // Interleaved, so that whatever else the machine does slows both alike.
    const runs = readQueries(folder)
      .slice(0, rounds)
      .map(({ query }) => ({
        bare: time(['-e', '0']),
        search: time([bin, 'search', query, '--home', home, '--json']),
      }))
    const [bare, search] = [median(runs.map((run) => run.bare)), median(runs.map((run) => run.search))]
    report([
      { name: 'node -e 0, median ms', value: bare },
      { name: 'a2a search, median ms', value: search },
      { name: 'Ratio', value: search / bare, atMost: 4 },
    ])
  } finally {
    rmSync(home, { recursive: true, force: true })
  }
}

async function fill(home: string, folder: string): Promise<void> {
  const reports = readReports(folder)
  const copies = Array.from({ length: Math.ceil(lessonCount / reports.length) }, (_, copy) =>
    reports.map(({ id, title, text }) => ({
      id: `${id}-${copy}`,
      title,
      text: `${text}\nSeen on site ${copy}`,
    })),
  )
  const peer = await createPeer({ home })
  await storeReports(peer, copies.flat().slice(0, lessonCount))
  await peer.close()
}

function time(args: string[]): number {
  // Node reads extra certificates at every start, which would pad both sides and flatter the ratio.
  const { NODE_EXTRA_CA_CERTS, ...env } = process.env
  const startedAt = performance.now()
  execFileSync(process.execPath, args, { env })
  return performance.now() - startedAt
}
