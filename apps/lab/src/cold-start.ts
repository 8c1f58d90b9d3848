import { execFileSync } from 'node:child_process'
import { median, report } from './figures.ts'
import { a2aBin } from './processes.ts'
import { readQueries, readReports, storeReports } from './reports.ts'
import { withPeer, withScratchFolder } from './scratch.ts'

const lessonCount = 10_000
const rounds = 41

export const measureColdStart = (folder: string): Promise<void> =>
  withScratchFolder(async (home) => {
    await fill(home, folder)

    // The runs are interleaved, so that whatever else the machine does slows both alike.
    const runs = readQueries(folder)
      .slice(0, rounds)
      .map(({ query }) => ({
        bare: time(['-e', '0']),
        search: time([a2aBin, 'search', query, '--home', home, '--json']),
      }))
    const [bare, search] = [median(runs.map((run) => run.bare)), median(runs.map((run) => run.search))]
    report([
      { name: 'node -e 0, median ms', value: bare },
      { name: 'a2a search, median ms', value: search },
      { name: 'Ratio', value: search / bare, atMost: 4 },
    ])
  })

async function fill(home: string, folder: string): Promise<void> {
  const reports = readReports(folder)
  const copies = Array.from({ length: Math.ceil(lessonCount / reports.length) }, (_, copy) =>
    reports.map(({ id, title, text }) => ({
      id: `${id}-${copy}`,
      title,
      text: `${text}\nSeen on site ${copy}`,
    })),
  )
  await withPeer({ home }, (peer) => storeReports(peer, copies.flat().slice(0, lessonCount)))
}

function time(args: string[]): number {
  // Node reads extra certificates at every start, which would pad both sides and flatter the ratio.
  const { NODE_EXTRA_CA_CERTS, ...env } = process.env
  const startedAt = performance.now()
  execFileSync(process.execPath, args, { env })
  return performance.now() - startedAt
}
