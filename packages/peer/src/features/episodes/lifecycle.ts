import type { StoredEpisode } from '@a2a/absorption-store'
import { actors } from '../../context/actors.ts'
import { minuteMs } from '../../context/durations.ts'
import type { LocalWriteContext, ReadContext } from '../../context/services.ts'
import { expireEpisodes } from '../../model/episodes/expiry.ts'
import { poolingHubs, queueDayReport } from '../../model/peers/pooling.ts'
import { applyVerdicts } from './verdicts.ts'

const maxEndedAtOnce = 50

export type NewEpisode = Omit<StoredEpisode, 'id' | 'status' | 'opened_at_ms' | 'last_at_ms'>

/** The coins are stored with the episode, and so before anybody knows its outcome. */
export async function openEpisode(write: LocalWriteContext, fields: NewEpisode): Promise<StoredEpisode> {
  const { tx, nowMs } = write
  const id = `ep-${Math.floor(Math.random() * 2 ** 48)
    .toString(16)
    .padStart(12, '0')}`
  const episode: StoredEpisode = { ...fields, id, status: 'open', opened_at_ms: nowMs, last_at_ms: nowMs }
  await tx.episodes.put(episode)
  await expireEpisodes(write)
  return episode
}

/** Gives an episode its score, counts that for each of its lessons, and acts on whatever that proves. */
export async function endEpisode(
  write: LocalWriteContext,
  open: StoredEpisode,
  score: number,
): Promise<StoredEpisode> {
  const { tx, nowMs } = write
  const episode: StoredEpisode = { ...open, status: score > 0 ? 'resolved' : 'unresolved', score }
  await tx.episodes.put(episode)

  await queueDayReport(write, episode)

  for (const { delta_id, coin, is_served } of episode.lessons) {
    if (!coin && !is_served) continue
    await tx.outcomes.add(delta_id, actors.local, { coin, is_served, score, episodes: 1 }, nowMs)
    for (const { name: peer } of await poolingHubs(write))
      if (await tx.routes.get(delta_id, peer))
        await tx.outbox.add({ peer, kind: 'episode_counts', subject: delta_id })
    if (coin) await applyVerdicts(write, delta_id)
  }
  return episode
}

export const isQuiet = (view: ReadContext, { last_at_ms }: StoredEpisode): boolean =>
  last_at_ms <= quietBeforeMs(view)

const quietBeforeMs = ({ settings, nowMs }: ReadContext): number =>
  Math.floor(nowMs - settings.episodes.quietMinutes * minuteMs)

export const quietEpisodes = (view: ReadContext, limit = maxEndedAtOnce): Promise<StoredEpisode[]> =>
  view.read.episodes.quiet(quietBeforeMs(view), limit)

/** Ends some of the episodes whose runs were abandoned or crashed. Leaving those out would flatter a lesson that makes agents give up. */
export async function endQuietEpisodes(write: LocalWriteContext): Promise<void> {
  for (const episode of await quietEpisodes(write)) await endEpisode(write, episode, 0)
}
