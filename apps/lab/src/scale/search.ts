import { join } from 'node:path'
import { createPeer } from '@a2a/peer'
import { termsOf } from '@a2a/search'
import { DatabaseSync } from '@photostructure/sqlite'
import { type Figure, median, p95, report } from '../figures.ts'
import { askOffTopic, foundIds, hitRate, meanReciprocal, rankIn, resultsAsked } from '../relevance.ts'
import { readQueries, readReports } from '../reports.ts'
import { seededRandom } from './corpus.ts'
import type { FullStore } from './fill.ts'

/** The sample is small, because the baseline takes many seconds for each query. */
const pastedSample = 10

type Search = (query: string) => Promise<string[]>
type Answer = { ms: number; found: string[] }
type Searches = { ours: Search; unpruned?: Search }

export const measureTitles = (folder: string, store: FullStore): Promise<void> =>
  withSearches(store, async (searches) => {
    const labelled = readQueries(folder)
    const queries = labelled.map(({ query }) => query)
    const titles = await askInTurn(searches, queries)
    const ranks = (answers: Answer[]) =>
      labelled.map((one, index) => rankIn(answers[index]?.found ?? [], one))
    const relevance = (name: string, score: (ranks: number[]) => number): Figure[] => {
      const value = score(ranks(titles.ours))
      if (!searches.unpruned) return [{ name, value }]
      const unpruned = score(ranks(titles.unpruned))
      return [
        { name: `${name}, unpruned`, value: unpruned },
        { name, value, atLeast: Math.floor(unpruned * 1000) / 1000 },
      ]
    }
    report([
      ...speed('Titles', titles),
      ...relevance('hit@10', hitRate),
      ...relevance('MRR@10', meanReciprocal),
    ])
  })

export const measurePasted = (folder: string, store: FullStore): Promise<void> =>
  withSearches(store, async (searches) => {
    report(speed('Pasted errors', await askInTurn(searches, pastedErrors(folder))))
  })

async function withSearches(
  { home, databaseUrl }: FullStore,
  measure: (searches: Searches) => Promise<void>,
): Promise<void> {
  const peer = await createPeer({ home, databaseUrl })
  const file = databaseUrl ? undefined : new DatabaseSync(join(home, 'store.db'), { readOnly: true })
  try {
    // Other queries come first, so that the code is warm and the measured ones are still new to the store.
    report(await askOffTopic(peer))
    await measure({ ours: (query) => foundIds(peer, query), unpruned: file && unprunedSearch(file) })
  } finally {
    file?.close()
    await peer.close()
  }
}

/** The baseline joins every term of the query with OR, and lets FTS5 rank the matches on the store's own index. */
function unprunedSearch(file: InstanceType<typeof DatabaseSync>): Search {
  const best = file.prepare(
    `SELECT packet_id FROM (
       SELECT rowid AS seq, bm25(search_postings, 2, 1) AS score FROM search_postings
       WHERE search_postings MATCH ? ORDER BY score LIMIT ${resultsAsked}
     ) CROSS JOIN lessons USING (seq) ORDER BY score`,
  )
  return async (query) => {
    const anyTerm = Array.from(new Set(termsOf(query)), (term) => `"${term}"`).join(' OR ')
    return (best.all(anyTerm) as { packet_id: string }[]).map(({ packet_id }) => packet_id)
  }
}

/** Ours goes first, so that only the baseline gains from pages that the other has read. */
async function askInTurn({ ours, unpruned }: Searches, queries: string[]) {
  const answers = { ours: [] as Answer[], unpruned: [] as Answer[] }
  for (const query of queries) {
    answers.ours.push(await timed(ours, query))
    if (unpruned) answers.unpruned.push(await timed(unpruned, query))
  }
  return answers
}

async function timed(search: Search, query: string): Promise<Answer> {
  const startedAt = performance.now()
  const found = await search(query)
  return { ms: performance.now() - startedAt, found }
}

function speed(kind: string, answers: Record<'ours' | 'unpruned', Answer[]>): Figure[] {
  const [ours, unpruned] = [answers.ours.map(({ ms }) => ms), answers.unpruned.map(({ ms }) => ms)]
  const own = [
    { name: `${kind}, median ms`, value: median(ours) },
    { name: `${kind}, p95 ms`, value: p95(ours) },
  ]
  if (unpruned.length === 0) return own
  return [
    ...own,
    { name: `${kind}, unpruned p95 ms`, value: p95(unpruned) },
    { name: `${kind}, times faster`, value: p95(unpruned) / p95(ours), atLeast: 30 },
  ]
}

/** Returns a seeded sample of the reports that hold a stack trace, each in full. */
function pastedErrors(folder: string): string[] {
  const random = seededRandom(0)
  return readReports(folder)
    .filter(({ text }) => /\n\s*at \S+\(/.test(text))
    .map(({ text }) => ({ text, place: random() }))
    .sort((a, b) => a.place - b.place)
    .slice(0, pastedSample)
    .map(({ text }) => text)
}
