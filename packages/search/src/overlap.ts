import type { Query } from './query.ts'

export type Overlap = {
  /** Counts how often the lesson holds each of the query's terms. */
  counts: Map<string, number>
  /** Each run holds the terms of one stretch in which the lesson follows the query word for word. */
  runs: Set<string>[]
}

/** One pattern picks out the terms that matter, which is far cheaper than splitting each text into all of its own. */
export function overlapWith(query: Query, knownTerms: Iterable<string>): (body: string) => Overlap {
  const pattern = new RegExp(` (?:${[...knownTerms].join('|')})(?= )`, 'g')

  return (body) => {
    const overlap: Overlap = { counts: new Map(), runs: [] }
    let previous = { term: '', end: -1 }
    let run: Set<string> | undefined
    for (const { 0: spaced, index } of ` ${body} `.matchAll(pattern)) {
      const term = spaced.slice(1)
      overlap.counts.set(term, (overlap.counts.get(term) ?? 0) + 1)
      if (index !== previous.end || !query.phrases.has(previous.term + spaced)) {
        run = undefined
      } else if (run) {
        run.add(term)
      } else {
        run = new Set([previous.term, term])
        overlap.runs.push(run)
      }
      previous = { term, end: index + spaced.length }
    }
    return overlap
  }
}
