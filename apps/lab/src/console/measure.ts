import { openPostgresStore, openSqliteStore, storePathIn } from '@a2a/absorption-store'
import { type RunningConsole, serveConsole } from '@a2a/console'
import { canonicalJson } from '@a2a/core'
import type { Peer } from '@a2a/peer'
import { median, p95, report } from '../figures.ts'
import { addEpisodes } from '../hook/fill.ts'
import { packetOf, type Report, readReports } from '../reports.ts'
import { syntheticLessons } from '../scale/corpus.ts'
import { type FullStore, type StoreOptions, withFullStore } from '../scale/fill.ts'
import { withPeer } from '../scratch.ts'

const rounds = 9
const sentTogether = 500

/** The views make these calls. A word that no lesson holds is the worst case of a search by words. */
const calls: [view: string, name: string, input: object][] = [
  ['The check for news', 'pulse', {}],
  ['Overview', 'stats', { days: 30 }],
  ['Counts by status', 'counts', {}],
  ['Inbox', 'lessons', { status: 'isolated', part: 'waiting', first: 'oldest' }],
  [
    'Inbox, with a filter that none fits',
    'lessons',
    { status: 'isolated', part: 'probation', first: 'oldest' },
  ],
  ['Lessons', 'lessons', {}],
  ['Lessons of one status and sender', 'lessons', { status: 'active', sender: 'anonymous' }],
  ['Expired lessons', 'lessons', { status: 'expired' }],
  ['What an agent would get', 'nearest', { query: 'namenode fails to start after upgrade' }],
  ['Lessons with a common word', 'lessons', { containing: 'error' }],
  ['Lessons with an absent word', 'lessons', { containing: 'zzzzzzzz' }],
  ['Lessons with an absent Cyrillic word', 'lessons', { containing: 'Сборка' }],
  ['Lessons with the name of a field', 'lessons', { containing: 'absorption' }],
  ['Peers', 'senders', {}],
  ['Decisions', 'decisions', { kind: 'all' }],
  ['Refusals', 'decisions', { kind: 'refusals' }],
  ['Workflows', 'workflows', {}],
]

/** Times the console's calls on a large store and on the reports alone. */
export function measureConsole(folder: string, options: StoreOptions): Promise<void> {
  const reports = readReports(folder)
  return withFullStore(reports, options, (full) =>
    withFullStore(reports, { lessons: 0 }, (small) =>
      withConsole(full, reports, (large) => withConsole(small, reports, (base) => compare(base, large))),
    ),
  )
}

async function compare(base: RunningConsole, large: RunningConsole): Promise<void> {
  for (const [view, name, input] of calls) {
    const [times, ratios]: [number[], number[]] = [[], []]
    for (let round = 0; round < rounds; round++) {
      const onBase = await timeCall(base, name, input)
      const { ms } = await timeCall(large, name, input)
      times.push(ms)
      ratios.push(ms / onBase.ms)
    }
    report([
      { name: `${view}, ms`, value: median(times) },
      { name: '  times as long as on the reports', value: median(ratios) },
    ])
  }

  const pages: number[] = []
  for (let after: string | undefined; after !== undefined || pages.length === 0; ) {
    const { ms, next } = await timeCall(large, 'lessons', { after })
    pages.push(ms)
    after = next
  }
  const half = pages.length >> 1
  const slowdown = median(pages.slice(half)) / median(pages.slice(0, half))
  report([
    { name: `All ${pages.length} pages, p95 ms`, value: p95(pages) },
    { name: '  later half against earlier', value: slowdown, atMost: 2 },
  ])
}

async function timeCall({ port, token }: RunningConsole, name: string, input: object) {
  const startedAt = performance.now()
  const response = await fetch(`http://127.0.0.1:${port}/api/${name}`, {
    method: 'POST',
    headers: { Authorization: `Bearer ${token}` },
    body: JSON.stringify(input),
  })
  if (!response.ok) throw new Error(`${name}: ${await response.text()}`)
  const { next } = (await response.json()) as { next?: string }
  return { ms: performance.now() - startedAt, next }
}

async function withConsole(
  store: FullStore,
  reports: Report[],
  use: (running: RunningConsole) => Promise<void>,
): Promise<void> {
  const opened = await (store.databaseUrl
    ? openPostgresStore(store.databaseUrl)
    : openSqliteStore(storePathIn(store.home)))
  await addEpisodes(opened, store.lessons).finally(() => opened.close())
  await withPeer({ home: store.home, databaseUrl: store.databaseUrl, unmetered: true }, async (peer) => {
    await fillInbox(peer, reports, Math.max(sentTogether, store.lessons / 5))
    const running = await serveConsole(peer)
    await use(running).finally(running.close)
  })
}

async function fillInbox(peer: Peer, reports: Report[], count: number): Promise<void> {
  const synthetic = syntheticLessons(reports)
  const send = (n: number) =>
    peer.receive({ body: Buffer.from(canonicalJson(packetOf(synthetic(10 ** 8 + n)))) })
  for (let sent = 0; sent < count; sent += sentTogether)
    await Promise.all(Array.from({ length: sentTogether }, (_, index) => send(sent + index)))
  console.log(`${(await peer.operation.census()).lessons.isolated} wait in its inbox`)
}
