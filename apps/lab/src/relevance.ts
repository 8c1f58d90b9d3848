import { readFileSync } from 'node:fs'
import { createPeer, type Peer } from '@a2a/peer'
import { mean, report } from './figures.ts'
import { type LabelledQuery, readQueries, readReports, storeReports } from './reports.ts'

export async function measureRelevance(folder: string): Promise<void> {
  const peer = await createPeer()
  const held = await storeReports(peer, readReports(folder))

  const ranks = []
  for (const labelled of readQueries(folder))
    ranks.push(rankIn(await foundIds(peer, labelled.query), labelled))
  const { silent, asked } = await askOffTopic(peer)
  await peer.close()

  report([
    { name: 'Reports that the screen held back', value: held },
    { name: 'hit@10', value: hitRate(ranks), atLeast: 0.7 },
    { name: 'MRR@10', value: meanReciprocal(ranks), atLeast: 0.49 },
    { name: `Off-topic queries with no answer, of ${asked}`, value: silent, atLeast: 90 },
  ])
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

export async function askOffTopic(peer: Peer): Promise<{ silent: number; asked: number }> {
  const queries = readFileSync(new URL('../data/off-topic-queries.txt', import.meta.url), 'utf8')
    .split('\n')
    .filter((line) => line !== '' && !line.startsWith('# '))
  const answers = await Promise.all(queries.map((query) => peer.search(query)))
  return { silent: answers.filter(({ items }) => items.length === 0).length, asked: queries.length }
}
