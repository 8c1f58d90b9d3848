import type { Overlap } from './overlap.ts'
import type { Query, Weights } from './query.ts'

/** The shares of the query that the lesson holds and of its headline that the query holds, added up. */
const closeEnough = 0.55

/** The weight of a shared run of words that makes it a quotation: about two words that no other lesson has. */
const quotationWeight = 2

/** Added to a headline's weight, so that one of a single word is not met in full by every query that has it. */
const headlinePrior = 0.5

/**
 * How close a lesson is to a query, where 1 or more is close enough to show. A score only orders lessons, and the
 * best of a bad lot can score well; this has the same meaning in any store. Any one of three signs is enough:
 *
 * - each covers much of the other, which suits a sentence;
 * - the query quotes the lesson, as a stack trace does its error line;
 * - the query has an error code from the lesson's headline.
 */
export function closenessTo(
  query: Query,
  weights: Weights,
): (headline: Set<string>, overlap: Overlap) => number {
  const weigh = (terms: Iterable<string>) =>
    Array.from(terms).reduce((sum, term) => sum + weights.share(term), 0)
  const queryWeight = weigh(query.terms)

  return (headline, { counts, runs }) => {
    const asked = [...headline].filter((term) => query.terms.has(term))
    const coverage = weigh(counts.keys()) / queryWeight + weigh(asked) / (weigh(headline) + headlinePrior)
    const quoted = runs.reduce((best, run) => Math.max(best, weigh(run)), 0)
    return Math.max(
      coverage / closeEnough,
      quoted / quotationWeight,
      Number(asked.some((term) => query.codes.has(term))),
    )
  }
}
