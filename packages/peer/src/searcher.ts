import { lexicalRanker } from '@a2a/search'
import { openHomeStore } from './context/home.ts'
import { silentLogger } from './context/logger.ts'
import type { PeerOptions } from './context/options.ts'
import { createView } from './context/services.ts'
import { resolveSettings } from './context/settings.ts'
import { search } from './features/search/search.ts'
import { listLessons } from './model/lessons/lookup.ts'
import type { Peer } from './peer.ts'

export type Searcher = Pick<Peer, 'search' | 'list' | 'close'>

/** Opens only the part of a peer that looks lessons up. A bundler leaves out the rest, for a program that has to start quickly. */
export async function createSearcher(options: PeerOptions = {}): Promise<Searcher> {
  const settings = resolveSettings(options)
  const store = options.store ?? (await openHomeStore(options))
  const { logger: log = silentLogger, now = Date.now } = options
  const view = createView({ store, settings, now })
  const reading = { store, log, now, view, ranker: lexicalRanker(store.terms) }
  return {
    search: (query, scope) => search(reading, query, scope),
    list: (filter) => listLessons(reading.view(), filter),
    close: async () => (options.store ? undefined : store.close()),
  }
}
