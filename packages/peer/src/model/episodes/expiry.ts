import { dayMs, isoDay } from '../../context/durations.ts'
import type { LocalWriteContext, ReadContext } from '../../context/services.ts'

/** Past this many, the oldest are deleted before their time. */
const maxEpisodes = 200_000

/** An episode that opened before this time has expired, even if it has not been deleted yet. */
export const episodesKeptSinceMs = ({ settings, nowMs }: ReadContext): number =>
  Math.ceil(nowMs - settings.episodes.retentionDays * dayMs)

/** Deletes some of what has had its time, and says how many episodes that was. */
export async function expireEpisodes(write: LocalWriteContext): Promise<number> {
  const sinceMs = episodesKeptSinceMs(write)
  await write.tx.pooledDays.forgetBefore(isoDay(sinceMs))
  return write.tx.episodes.expire(sinceMs, maxEpisodes)
}
