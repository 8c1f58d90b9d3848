import type { Coin, EpisodeLesson } from '@a2a/absorption-store'
import type { LocalWriteContext } from '../../context/services.ts'
import { isOnProbation, type Lesson } from '../../model/lessons/lesson.ts'

const probationCoin: Coin = { kind: 'probation', chance: 0.5 }

/**
 * Decides which of the matching lessons a run is served. A run that has seen a lesson cannot forget it, so each coin holds
 * for the whole run. Without `random` no new coin is drawn, and a lesson on probation that has none is left out.
 */
export async function drawCoins(
  { read }: LocalWriteContext,
  run: string,
  matching: Lesson[],
  random: (() => number) | undefined,
): Promise<EpisodeLesson[]> {
  if (matching.length === 0) return []
  const withheldShare = await read.episodes.withheldShare()
  const measuringCoin: Coin | undefined =
    withheldShare > 0 ? { kind: 'measure', chance: 1 - withheldShare } : undefined
  const drawn = (await read.episodes.withCoins(run)).flatMap(({ lessons }) =>
    lessons.filter(({ coin }) => coin),
  )

  return matching.flatMap((lesson): EpisodeLesson[] => {
    const { id, delta_id } = lesson
    const coin = isOnProbation(lesson) ? probationCoin : measuringCoin
    const earlier = drawn.find((each) => each.delta_id === delta_id)
    if (coin && earlier) return [{ id, delta_id, is_served: earlier.is_served }]
    if (coin && random) return [{ id, delta_id, is_served: random() < coin.chance, coin }]
    return isOnProbation(lesson) ? [] : [{ id, delta_id, is_served: true }]
  })
}
