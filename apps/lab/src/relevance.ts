import { readFileSync } from 'node:fs'
import { createPeer, type Peer } from '@a2a/peer'
import { DatabaseSync } from '@photostructure/sqlite'
import { type Figure, mean, report } from './figures.ts'
import { type LabelledQuery, type Report, readQueries, readReports, storeReports } from './reports.ts'

export async function measureRelevance(folder: string): Promise<void> {
  const [reports, queries] = [readReports(folder), readQueries(folder)]
  const peer = await createPeer()
  const held = await storeReports(peer, reports)

  const ours: number[] = []
  for (const labelled of queries) ours.push(rankIn(await foundIds(peer, labelled.query), labelled))
  const silence = await askOffTopic(peer)
  await peer.close()

  const plain = plainFts5Ranks(reports, queries)
  const compared = (name: string, score: (ranks: number[]) => number): Figure[] => [
    { name: `${name}, plain FTS5`, value: score(plain) },
    { name, value: score(ours), atLeast: Math.floor(score(plain) * 1000) / 1000 },
  ]
  report([
    { name: 'Reports that the screen held back', value: held },
    ...compared('hit@10', hitRate),
    ...compared('MRR@10', meanReciprocal),
    ...silence,
  ])
}

/** The baseline is FTS5 with its Porter stemmer, all of the query's words joined with OR, and BM25 order. */
function plainFts5Ranks(reports: Report[], queries: LabelledQuery[]): number[] {
  const database = new DatabaseSync(':memory:')
  database.exec("CREATE VIRTUAL TABLE reports USING fts5(id UNINDEXED, title, text, tokenize = 'porter')")
  const insert = database.prepare('INSERT INTO reports VALUES (?, ?, ?)')
  for (const { id, title, text } of reports) insert.run(id, title, text)

  const best = database.prepare(`SELECT id FROM reports(?) ORDER BY rank LIMIT ${resultsAsked}`)
  const ranks = queries.map((labelled) => {
    const words = new Set(labelled.query.toLowerCase().match(/[\p{L}\p{N}]+/gu))
    const anyWord = Array.from(words, (word) => `"${word}"`).join(' OR ')
    const rows = words.size === 0 ? [] : (best.all(anyWord) as { id: string }[])
    const found = rows.map(({ id }) => id)
    return rankIn(found, labelled)
  })
  database.close()
  return ranks
}

/**
 * We ask for one more than ten, since a query is the title of a stored report, which is dropped from its own
 * results.
 */
export const resultsAsked = 11

export async function foundIds(peer: Peer, query: string): Promise<string[]> {
  const { items } = await peer.search(query, { limit: resultsAsked, maxTokens: 1_000_000 })
  return items.map(({ id }) => id)
}

/** Returns the place of the first relevant result, from 1 to 10, or else 0. */
export function rankIn(found: string[], { id, relevant }: LabelledQuery): number {
  const others = found.filter((other) => other !== id).slice(0, 10)
  return others.findIndex((other) => relevant.includes(other)) + 1
}

export const hitRate = (ranks: number[]): number => mean(ranks.map((rank) => Number(rank > 0)))

export const meanReciprocal = (ranks: number[]): number => mean(ranks.map((rank) => rank && 1 / rank))

const offTopicLists = { 'Off-topic': 'off-topic-queries.txt', 'More off-topic': 'more-off-topic-queries.txt' }

/** Counts the queries of each list that get no answer. */
export async function askOffTopic(peer: Peer): Promise<Figure[]> {
  const figures = []
  for (const [name, file] of Object.entries(offTopicLists)) {
    const queries = readFileSync(new URL(`../data/${file}`, import.meta.url), 'utf8')
      .split('\n')
      .filter((line) => line !== '' && !line.startsWith('# '))
    const answers = await Promise.all(queries.map((query) => peer.search(query)))
    const value = answers.filter(({ items }) => items.length === 0).length
    figures.push({ name: `${name} queries unanswered, of ${queries.length}`, value, atLeast: 90 })
  }
  return figures
}
