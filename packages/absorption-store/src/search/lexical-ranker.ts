import { closeness, type Fields } from './closeness.ts'
import { splitTerms } from './document.ts'
import { parseQuery, type Query, Weights } from './query.ts'
import type { IndexSummary, Scope, TermIndex } from './term-index.ts'

export type Match = { deltaId: string; score: number }

/** Orders the active lessons that are close to a raw query, best first. It gives none when none is close. */
export type Ranker = (query: string, scope: Scope) => Promise<Match[]>

// BM25's customary constants, and how many times a word in the headline counts beside its place in the text.
const saturation = 1.2
const lengthNormalization = 0.75
const headlineBoost = 2

/** Candidates come from the rarest terms alone, so that a query's cost does not grow with the store. */
const maxPostings = 5000
const maxCandidateTerms = 48

/** Once one lesson is close, those that are half as close may be the same trouble in other words. */
const followerCloseness = 0.5

export function lexicalRanker(index: TermIndex): Ranker {
  return async (text, scope) => {
    const query = parseQuery(text)
    const [summary, frequencies] = await Promise.all([index.summary(), index.frequencies([...query.terms])])
    if (frequencies.size === 0) return []

    const candidates = await index.candidates(
      rarestTerms(frequencies, new Weights(summary.lessons, frequencies)),
      scope,
    )
    const lessons = candidates.map(({ delta_id, head, body }) => ({
      deltaId: delta_id,
      head: splitTerms(head),
      body: splitTerms(body),
    }))
    const headlineFrequencies = await index.frequencies([...new Set(lessons.flatMap(({ head }) => head))])
    const weights = new Weights(summary.lessons, new Map([...frequencies, ...headlineFrequencies]))

    const judged = lessons.map((lesson) => ({
      deltaId: lesson.deltaId,
      score: bm25(query, lesson, weights, summary),
      closeness: closeness(query, lesson, weights),
    }))
    if (!judged.some((lesson) => lesson.closeness >= 1)) return []
    return judged
      .filter((lesson) => lesson.closeness >= followerCloseness)
      .map(({ deltaId, score }) => ({ deltaId, score }))
      .sort((a, b) => b.score - a.score)
  }
}

function rarestTerms(frequencies: Map<string, number>, weights: Weights): string[] {
  const chosen: string[] = []
  let postings = 0
  for (const [term, lessons] of [...frequencies].sort(([a], [b]) => weights.rank(b) - weights.rank(a))) {
    if (chosen.length > 0 && postings + lessons > maxPostings) continue
    postings += lessons
    if (chosen.push(term) === maxCandidateTerms) break
  }
  return chosen
}

/** BM25F over the headline and the whole text. */
function bm25(query: Query, { head, body }: Fields, weights: Weights, summary: IndexSummary): number {
  const counts = new Map<string, number>()
  const count = (terms: Iterable<string>, length: number, totalLength: number, boost: number) => {
    const each =
      boost / (1 - lengthNormalization + (lengthNormalization * length * summary.lessons) / totalLength)
    for (const term of terms) if (query.terms.has(term)) counts.set(term, (counts.get(term) ?? 0) + each)
  }
  count(body, body.length, summary.body_terms, 1)
  count(new Set(head), head.length, summary.head_terms, headlineBoost)

  let score = 0
  for (const [term, frequency] of counts)
    score += (weights.rank(term) * frequency * (saturation + 1)) / (frequency + saturation)
  return score
}
