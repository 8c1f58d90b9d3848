import type { EpisodeLesson } from '@a2a/absorption-store'
import { sha256 } from '@a2a/audit'
import type { LocalWriteContext, Uses } from '../../context/services.ts'
import { type FindOptions, findLessons } from '../../features/search/find.ts'
import { fitInBudget, type SearchItem } from '../../features/search/items.ts'
import { isOnProbation } from '../../model/lessons/lesson.ts'
import type { SearchHit } from '../../model/lessons/select.ts'

/** Finds the lessons that an episode may be served. One on probation takes only a place that no active lesson wants. */
export async function matchForEpisode(
  services: Uses<'store' | 'view'>,
  query: string,
  options: FindOptions,
): Promise<SearchHit[]> {
  const { hits: active } = await findLessons(services, query, options)
  if (active.length >= options.limit || (await services.store.lessons.onProbation(1)).length === 0)
    return active
  const { hits } = await findLessons(services, query, { ...options, includesProbation: true })
  const isCopy = ({ lesson }: SearchHit) =>
    active.some((hit) => hit.lesson.content_digest === lesson.content_digest)
  return [...active, ...hits.filter((hit) => isOnProbation(hit.lesson) && !isCopy(hit))].slice(
    0,
    options.limit,
  )
}

export const servedHits = (hits: SearchHit[], lessons: EpisodeLesson[]): SearchHit[] =>
  hits.filter(({ lesson }) =>
    lessons.some(({ delta_id, is_served }) => is_served && delta_id === lesson.delta_id),
  )

/** Cuts the lessons to the budget, and counts them as served. */
export async function serveHits(
  { tx, nowMs }: LocalWriteContext,
  hits: SearchHit[],
  maxTokens: number,
): Promise<SearchItem[]> {
  const items = fitInBudget(hits, maxTokens)
  for (const { lesson, matched } of hits.slice(0, items.length))
    await tx.usage.served(lesson.delta_id, nowMs, matched ? sha256(matched.signature) : null)
  return items
}
