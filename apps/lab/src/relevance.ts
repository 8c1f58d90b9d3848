import { readFileSync } from 'node:fs'
import { createPeer } from '@a2a/peer'
import { mean, report } from './figures.ts'
import { readQueries, readReports, storeReports } from './reports.ts'

export async function measureRelevance(folder: string): Promise<void> {
  const peer = await createPeer()
  const held = await storeReports(peer, readReports(folder))

  const ranks = []
  for (const { id, query, relevant } of readQueries(folder)) {
    // A query is the title of a stored report, which is dropped from its own results.
    const { items } = await peer.search(query, { limit: 11, maxTokens: 1_000_000 })
    const others = items.filter((item) => item.id !== id).slice(0, 10)
    ranks.push(others.findIndex((item) => relevant.includes(item.id)) + 1)
  }

  const offTopic = readFileSync(new URL('../data/off-topic-queries.txt', import.meta.url), 'utf8')
    .split('\n')
    .filter((line) => line !== '' && !line.startsWith('# '))
  const answers = await Promise.all(offTopic.map((query) => peer.search(query)))
  await peer.close()

  report([
    { name: 'Reports that the screen held back', value: held },
    { name: 'hit@10', value: mean(ranks.map((rank) => Number(rank > 0))), atLeast: 0.7 },
    { name: 'MRR@10', value: mean(ranks.map((rank) => rank && 1 / rank)), atLeast: 0.49 },
    {
      name: `Off-topic queries with no answer, of ${offTopic.length}`,
      value: answers.filter(({ items }) => items.length === 0).length,
      atLeast: 90,
    },
  ])
}
