import type { StoredEpisode } from '@a2a/absorption-store'
import { A2AError, abbreviate } from '@a2a/core'
import type { ReadContext } from '../../context/services.ts'
import { episodesKeptSinceMs } from './expiry.ts'

/** @throws A2AError `episode_not_found` */
export async function findEpisode(view: ReadContext, id: string): Promise<StoredEpisode> {
  const episode = await view.read.episodes.get(id)
  if (episode && episode.opened_at_ms >= episodesKeptSinceMs(view)) return episode
  const { retentionDays } = view.settings.episodes
  throw new A2AError(
    'episode_not_found',
    `no episode has the id ${abbreviate(id)}; each is kept for ${retentionDays} days`,
  )
}
