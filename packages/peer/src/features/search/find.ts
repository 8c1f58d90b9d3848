import { abbreviate } from '@a2a/core'
import { isToolOutput, whyDifferentError } from '@a2a/search'
import type { Uses } from '../../context/services.ts'
import type { Lesson } from '../../model/lessons/lesson.ts'
import { judgeForFailure } from '../../model/lessons/same-cause.ts'
import { lessonsProvenFor, nearestLessons, type SearchHit } from '../../model/lessons/select.ts'

export type SearchExplanation = {
  /** A failure is matched by its signature, and a question by its words. */
  read_as: 'failure' | 'question'
  /** These are the lines of a failure that state its error, with paths and numbers masked. */
  signature: string[]
  /** The lessons that came nearest, with those that were served first. */
  candidates: { id: string; delta_id: string; served: boolean; why: string; line?: string }[]
}

type Found = { hits: SearchHit[]; explanation: SearchExplanation }
/** `isSettled` says whether the query's error has already decided if a lesson is served. */
type Judged = Found & { isSettled?(lesson: Lesson): boolean }
export type FindOptions = {
  project?: string
  limit: number
  isFailure?: boolean
  includesProbation?: boolean
}

const maxCandidatesExplained = 10

/** Finds the lessons to serve for a query, best first, and says why others were not. */
export async function findLessons(
  services: Uses<'store' | 'view'>,
  query: string,
  options: FindOptions,
): Promise<Found> {
  const isFailure = options.isFailure ?? isToolOutput(query)
  const { isSettled, ...found } = await (isFailure ? forFailure : forQuestion)(services, query, options)
  const proven = (await lessonsProvenFor(services, query, options.project, options.limit)).filter(
    ({ lesson }) => !isSettled?.(lesson),
  )
  if (proven.length === 0) return found

  const isProven = (deltaId: string) => proven.some(({ lesson }) => lesson.delta_id === deltaId)
  const others = found.hits.filter(({ lesson }) => !isProven(lesson.delta_id))
  // They rank with the best, since a lower score would get them less of the budget.
  const ranked = proven.map((hit) => ({ ...hit, score: Math.max(hit.score, others[0]?.score ?? 0) }))
  const candidates = [
    ...proven.map(({ lesson: { id, delta_id } }) => ({
      id,
      delta_id,
      served: true,
      why: 'it helped on tasks like this one in its trial',
    })),
    ...found.explanation.candidates.filter(({ delta_id }) => !isProven(delta_id)),
  ]
  const hits = (isFailure ? [...others, ...ranked] : [...ranked, ...others]).slice(0, options.limit)
  return { hits, explanation: { ...found.explanation, candidates } }
}

async function forFailure(
  services: Uses<'store' | 'view'>,
  output: string,
  { project, limit, includesProbation }: FindOptions,
): Promise<Judged> {
  const { signature, hits } = await judgeForFailure(services, output, project, { includesProbation })
  const candidates = hits.slice(0, maxCandidatesExplained).map((hit) => ({
    id: hit.lesson.id,
    delta_id: hit.deltaId,
    served: hit.isServed,
    why: hit.isServed ? 'it is about the same error' : abbreviate(hit.why, 300),
    ...(hit.line && { line: hit.line.toWellFormed() }),
  }))
  const served = hits.flatMap(({ lesson, feedback, score, isServed, line, signature }) =>
    isServed ? [{ lesson, feedback, score, matched: { line, signature } }] : [],
  )
  // Errors that look alike often have different causes, so likeness to a trial's tasks cannot overrule the signature. A task
  // of several lines is often read as a failure, though, and a lesson that only shares common words with it is still open.
  const decided = hits.filter((hit) => hit.isServed || (hit.line !== undefined && !hit.isTooGeneral))
  const isSettled = ({ delta_id, packet }: Lesson) =>
    decided.some(({ deltaId }) => deltaId === delta_id) ||
    whyDifferentError(packet.content, signature.join('\n')) !== undefined
  return {
    hits: served.slice(0, limit),
    explanation: { read_as: 'failure', signature, candidates },
    isSettled,
  }
}

async function forQuestion(
  services: Uses<'store' | 'view'>,
  question: string,
  { project, limit, includesProbation }: FindOptions,
): Promise<Judged> {
  const near = await nearestLessons(services, question, project, limit, { includesProbation })
  const objections = near.map(({ lesson }) => whyDifferentError(lesson.packet.content, question))
  const candidates = near.slice(0, maxCandidatesExplained).map(({ lesson: { id, delta_id } }, index) => ({
    id,
    delta_id,
    served: objections[index] === undefined,
    why: abbreviate(objections[index] ?? 'it shares words with the question', 300),
  }))
  return {
    hits: near.filter((_, index) => objections[index] === undefined),
    explanation: {
      read_as: 'question',
      signature: [],
      candidates: candidates.sort((a, b) => Number(b.served) - Number(a.served)),
    },
  }
}
