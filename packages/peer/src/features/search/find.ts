import { abbreviate } from '@a2a/core'
import { isToolOutput, whyDifferentError } from '@a2a/search'
import type { Uses } from '../../context/services.ts'
import { judgeForFailure } from '../../model/lessons/same-cause.ts'
import { nearestLessons, type SearchHit } from '../../model/lessons/select.ts'

export type SearchExplanation = {
  /** A failure is matched by its signature, and a question by its words. */
  read_as: 'failure' | 'question'
  /** These are the lines of a failure that state its error, with paths and numbers masked. */
  signature: string[]
  /** The lessons that came nearest, with those that were served first. */
  candidates: { id: string; delta_id: string; served: boolean; why: string; line?: string }[]
}

type Found = { hits: SearchHit[]; explanation: SearchExplanation }
export type FindOptions = {
  project?: string
  limit: number
  isFailure?: boolean
  includesProbation?: boolean
}

const maxCandidatesExplained = 10

/** Finds the lessons to serve for a query, best first, and says why others were not. */
export function findLessons(
  services: Uses<'store' | 'view'>,
  query: string,
  options: FindOptions,
): Promise<Found> {
  return (options.isFailure ?? isToolOutput(query))
    ? forFailure(services, query, options)
    : forQuestion(services, query, options)
}

async function forFailure(
  services: Uses<'store' | 'view'>,
  output: string,
  { project, limit, includesProbation }: FindOptions,
): Promise<Found> {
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
  return { hits: served.slice(0, limit), explanation: { read_as: 'failure', signature, candidates } }
}

async function forQuestion(
  services: Uses<'store' | 'view'>,
  question: string,
  { project, limit, includesProbation }: FindOptions,
): Promise<Found> {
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
