import { openHomeStore } from './context/home.ts'
import { silentLogger } from './context/logger.ts'
import type { PeerOptions } from './context/options.ts'
import { createView } from './context/services.ts'
import { resolveSettings } from './context/settings.ts'
import { search } from './features/search/search.ts'
import { createRunObserver, type RunObserver } from './flows/episodes/observe.ts'
import { listLessons } from './model/lessons/lookup.ts'
import { claimDueSyncs } from './model/peers/sync-schedule.ts'
import type { Peer } from './peer.ts'

export type Searcher = Pick<Peer, 'search' | 'list' | 'close'> & {
  episodes: RunObserver
  /** @internal */
  notes: Pick<Peer['notes'], 'followed' | 'sourcesOf'>
  /** @internal Names the peers with which the caller should start a sync. */
  claimDueSyncs(options?: { isUrgent?: boolean }): Promise<string[]>
}

/** Opens only the part of a peer that looks lessons up and follows runs. A bundler leaves out the rest, for a program that has to start quickly. */
export async function createSearcher(options: PeerOptions = {}): Promise<Searcher> {
  const settings = resolveSettings(options)
  const store = options.store ?? (await openHomeStore(options))
  const { logger: log = silentLogger, now = Date.now, random = Math.random } = options
  const services = { store, log, now, random, view: createView({ store, settings, now }) }
  return {
    search: (query, scope) => search(services, query, scope),
    list: (filter) => listLessons(services.view(), filter),
    episodes: createRunObserver(services),
    notes: { followed: store.followedFolders.list, sourcesOf: store.sources.ofLesson },
    claimDueSyncs: (claim) => claimDueSyncs(services, claim),
    close: async () => (options.store ? undefined : store.close()),
  }
}
