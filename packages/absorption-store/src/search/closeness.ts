import type { Query, Weights } from './query.ts'

/** The shares of the query that the lesson holds and of its headline that the query holds, added up. */
const closeEnough = 0.55

/** The weight of a shared run of words that makes it a quotation: about two words that no other lesson has. */
const quotationWeight = 2

/** Added to a headline's weight, so that one of a single word is not met in full by every query that has it. */
const headlinePrior = 0.5

export type Fields = { head: string[]; body: string[] }

/**
 * How close a lesson is to a query, where 1 or more is close enough to show. A score only orders lessons, and the
 * best of a bad lot can score well; this has the same meaning in any store. Any one of three signs is enough:
 *
 * - each covers much of the other, which suits a sentence;
 * - the query quotes the lesson, as a stack trace does its error line;
 * - the query has an error code from the lesson's headline.
 */
export function closeness(query: Query, { head, body }: Fields, weights: Weights): number {
  const weigh = (terms: Iterable<string>) =>
    [...new Set(terms)].reduce((sum, term) => sum + weights.share(term), 0)
  const isAsked = (term: string) => query.terms.has(term)

  const ofQuery = weigh(body.filter(isAsked)) / weigh(query.terms)
  const ofHeadline = weigh(head.filter(isAsked)) / (weigh(head) + headlinePrior)
  const quoted = sharedRuns(query, body).reduce((best, run) => Math.max(best, weigh(run)), 0)
  return Math.max(
    (ofQuery + ofHeadline) / closeEnough,
    quoted / quotationWeight,
    Number(head.some((term) => query.codes.has(term))),
  )
}

function sharedRuns({ terms, phrases }: Query, body: string[]): string[][] {
  const runs: string[][] = []
  let run: string[] = []
  for (const term of body) {
    if (run.length > 0 && phrases.has(`${run.at(-1)} ${term}`)) {
      if (run.push(term) === 2) runs.push(run)
    } else {
      run = terms.has(term) ? [term] : []
    }
  }
  return runs
}
