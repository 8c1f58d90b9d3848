import { findCandidates } from './candidates.ts'
import { type ComparedLesson, closenessTo } from './closeness.ts'
import { splitTerms } from './document.ts'
import { overlapWith } from './overlap.ts'
import { parseQuery } from './query.ts'
import type { Candidate, IndexSummary, Scope, TermIndex } from './term-index.ts'
import { Weights } from './weights.ts'

export type RankScope = Scope & {
  /** The ranker asks this about each lesson that has an `expiry`, since expiry is judged when reading. */
  isExpired?(deltaId: string): Promise<boolean>
}

export type Match = { deltaId: string; score: number }

/** Orders the active lessons that share a keyword with a question, best first. It gives none unless one is close. */
export type Ranker = (query: string, scope: RankScope) => Promise<Match[]>

// The first two are BM25's customary k1 and b. A word in the headline counts twice more, beside its place in the text.
const saturation = 1.2
const lengthNormalization = 0.75
const headlineBoost = 2

const maxCandidates = 5000

/** The question is on topic if one of so many best lessons is close. Each further one is another chance of a coincidence. */
const judgedLessons = 10

export function lexicalRanker(index: TermIndex): Ranker {
  return async (text, scope) => {
    const query = parseQuery(text)
    const [summary, frequencies] = await Promise.all([
      index.summary(),
      index.frequencies([...query.terms.keys()]),
    ])
    if (frequencies.size === 0) return []

    const weights = new Weights(query, summary.lessons, frequencies)
    const overlapOf = overlapWith(query, frequencies.keys())
    const find = (within: Scope) => findCandidates(index, frequencies, weights, within)
    const ranked = (await liveCandidates(find, scope))
      .map(({ delta_id: deltaId, head, body, body_terms: length }) => {
        const lesson = { headline: new Set(splitTerms(head)), overlap: overlapOf(body), length }
        return { deltaId, lesson, score: bm25(lesson, weights, summary) }
      })
      .sort((a, b) => b.score - a.score)

    const best = ranked.slice(0, judgedLessons).map(({ lesson }) => lesson)
    const ofHeadlines = await index.frequencies([...new Set(best.flatMap(({ headline }) => [...headline]))])
    const isClose = closenessTo(query, summary, new Map([...frequencies, ...ofHeadlines]))
    if (!best.some(isClose)) return []

    return ranked
      .filter(
        ({ lesson }) => query.keywords.some((word) => lesson.overlap.counts.has(word)) || isClose(lesson),
      )
      .slice(0, scope.limit)
      .map(({ deltaId, score }) => ({ deltaId, score }))
  }
}

/** Looks further while expired lessons fill the places, up to a bound. */
async function liveCandidates(
  find: (scope: Scope) => Promise<Candidate[]>,
  { isExpired, ...scope }: RankScope,
): Promise<Candidate[]> {
  for (let limit = scope.limit; ; limit *= 4) {
    const found = await find({ ...scope, limit })
    const live = []
    for (const candidate of found)
      if (!(candidate.may_expire && (await isExpired?.(candidate.delta_id)))) live.push(candidate)
    if (found.length < limit || live.length >= scope.limit / 2 || limit >= maxCandidates) return live
  }
}

/** Scores a lesson by BM25F over its headline and its whole text. */
function bm25(
  { headline, overlap, length }: ComparedLesson,
  weights: Weights,
  summary: IndexSummary,
): number {
  const dilution = (terms: number, inAllLessons: number) =>
    1 - lengthNormalization + (lengthNormalization * terms * summary.lessons) / inAllLessons
  let score = 0
  for (const [term, count] of overlap.counts) {
    const inHeadline = headline.has(term) ? headlineBoost / dilution(headline.size, summary.head_terms) : 0
    const frequency = count / dilution(length, summary.body_terms) + inHeadline
    score += (weights.rank(term) * frequency * (saturation + 1)) / (frequency + saturation)
  }
  return score
}
