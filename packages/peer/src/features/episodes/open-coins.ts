import type { EpisodeLesson } from '@a2a/absorption-store'
import { type FieldCount, type FieldVerdict, fieldVerdict } from '@a2a/gate'
import type { ReadContext } from '../../context/services.ts'

const maxOpenEpisodes = 10_000

/**
 * Gives a verdict only if it holds however the open episodes end. A lesson can change when an episode ends without changing
 * its score, so those that have ended are not a fair sample.
 */
export async function certainVerdict(
  { read }: ReadContext,
  counts: FieldCount[],
  isCounted: (lesson: EpisodeLesson) => boolean | Promise<boolean>,
): Promise<FieldVerdict | undefined> {
  const verdict = fieldVerdict(counts)
  if (verdict === undefined) return undefined
  const atWorst = [...counts]
  for (const { lessons } of await read.episodes.list({ status: 'open' }, maxOpenEpisodes))
    for (const lesson of lessons) {
      const { coin, is_served: isServed } = lesson
      const score = Number(isServed === (verdict === 'harm'))
      if (coin && (await isCounted(lesson)))
        atWorst.push({ chance: coin.chance, isServed, score, episodes: 1 })
    }
  return fieldVerdict(atWorst) === verdict ? verdict : undefined
}
