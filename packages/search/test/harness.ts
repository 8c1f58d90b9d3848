import { findCandidates } from '../src/candidates.ts'
import { splitTerms, toSearchDocument } from '../src/index.ts'
import { parseQuery } from '../src/query.ts'
import { Weights } from '../src/weights.ts'

export const packetWith = (content, more) => ({
  id: 'packet',
  type: 'other',
  content,
  absorption: { method: 'retrieval' },
  ...more,
})

/** Builds an index that scans an array. The keys of `packets` are the lessons' ids, oldest first. */
export function indexOf(packets) {
  const lessons = Object.entries(packets).map(([delta_id, packet], index) => {
    const document = toSearchDocument(packet)
    return { ...document, seq: index + 1, delta_id, body_terms: splitTerms(document.body).length }
  })
  const holding = (...terms) =>
    lessons.filter(({ body }) => splitTerms(body).some((term) => terms.includes(term))).toReversed()
  const total = (field) => lessons.flatMap((lesson) => splitTerms(lesson[field])).length
  return {
    summary: async () => ({ lessons: lessons.length, head_terms: total('head'), body_terms: total('body') }),
    frequencies: async (terms) =>
      new Map(terms.map((term) => [term, holding(term).length]).filter(([, count]) => count > 0)),
    candidates: async (terms, { limit }) => holding(...terms).slice(0, limit),
    holders: async (term, limit) =>
      holding(term)
        .map(({ seq }) => seq)
        .slice(0, limit),
    documents: async (seqs) => lessons.filter(({ seq }) => seqs.includes(seq)),
  }
}

/** Finds candidates as if the index held a million lessons, of which `counts` says how many hold each term. */
export async function candidatesAmongMillion(index, counts, scope) {
  const frequencies = new Map(Object.entries(counts))
  const weights = new Weights(parseQuery(Object.keys(counts).join(' ')), 1e6, frequencies)
  return (await findCandidates(index, frequencies, weights, scope)).map(({ delta_id }) => delta_id)
}
