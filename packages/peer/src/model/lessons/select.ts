import type { FeedbackCounts } from '@a2a/absorption-store'
import { isServedIn } from '@a2a/core'
import { lexicalRanker, likenessOf, otherErrorIn } from '@a2a/search'
import type { Uses } from '../../context/services.ts'
import { feedbackFactor } from './feedback.ts'
import { type Lesson, mayBeServed, withExpiryApplied } from './lesson.ts'
import { findLesson, listLessons } from './lookup.ts'

/** The ranker reads more than is wanted, since some turn out to be copies or not close. */
const candidatesFor = (limit: number): number => Math.min(Math.max(limit * 6, 50), 1000)

export const isSelectable = (lesson: Lesson | undefined, includesProbation: boolean): lesson is Lesson =>
  lesson !== undefined && (includesProbation ? mayBeServed(lesson) : lesson.status === 'active')

/** Finds the active lessons that are close to a query, best first, with each content once. */
export async function nearestLessons(
  services: Uses<'store' | 'view'>,
  query: string,
  project: string | undefined,
  limit: number,
  { includesProbation = false } = {},
): Promise<SearchHit[]> {
  const view = services.view()
  const current = async (deltaId: string) => {
    const stored = await view.read.lessons.get(deltaId)
    return stored && withExpiryApplied(view, stored)
  }
  const isExpired = async (deltaId: string) => (await current(deltaId))?.status === 'expired'

  const ranked = []
  const rank = lexicalRanker(includesProbation ? services.store.termsWithProbation : services.store.terms)
  const candidates = await rank(query, { project, limit: candidatesFor(limit), isExpired })
  for (const { deltaId, score } of candidates) {
    const feedback = await view.read.usage.feedback(deltaId)
    ranked.push({ deltaId, feedback, score: score * feedbackFactor(feedback) })
  }

  const hits = new Map<string, SearchHit>()
  for (const { deltaId, feedback, score } of ranked.sort((a, b) => b.score - a.score)) {
    const lesson = await current(deltaId)
    if (!isSelectable(lesson, includesProbation) || hits.has(lesson.content_digest)) continue
    if (hits.set(lesson.content_digest, { lesson, feedback, score }).size >= limit) break
  }
  return [...hits.values()]
}

const maxProvenLessons = 500
/** Comparing errors costs far more than comparing keywords, and the hook waits for both. */
const maxErrorsCompared = 50

/** Finds the active lessons that helped on tasks like the query in their trials, the most alike first. */
export async function lessonsProvenFor(
  { view }: Uses<'view'>,
  query: string,
  project: string | undefined,
  limit: number,
): Promise<SearchHit[]> {
  const context = view()
  const proven = await context.read.provenTasks.ofActiveLessons(maxProvenLessons)
  if (proven.length === 0) return []
  const [likenessTo, hasOtherError] = [likenessOf(query), otherErrorIn(query)]
  const alike = proven
    .map(({ deltaId, keywords }) => ({
      deltaId,
      errorLine: keywords.errorLine,
      score: likenessTo(keywords),
    }))
    .filter(({ score }) => score > 0)

  const hits: SearchHit[] = []
  let compared = 0
  for (const { deltaId, errorLine, score } of alike.sort((a, b) => b.score - a.score)) {
    const lesson = await findLesson(context, deltaId)
    if (lesson.status !== 'active' || !isServedIn(lesson.project, project)) continue
    // Two failures can share nearly every word, and differ in the one that names the cause.
    if (errorLine && (++compared > maxErrorsCompared || hasOtherError(errorLine, lesson.packet.content)))
      continue
    if (hits.push({ lesson, score, feedback: await context.read.usage.feedback(deltaId) }) >= limit) break
  }
  return hits
}

/** Lists the latest active lessons, oldest first. */
export async function newestLessons(
  services: Uses<'view'>,
  { target, project, limit = 20 }: { target?: string; project?: string; limit?: number },
): Promise<Lesson[]> {
  const filter = { status: 'active', target, servedIn: project ?? null, limit } as const
  return (await listLessons(services.view(), filter)).reverse()
}

/** `matched` is the line of a failure that the lesson is about, with its signature. */
export type SearchHit = {
  lesson: Lesson
  feedback: FeedbackCounts
  score: number
  matched?: { line: string; signature: string }
}
