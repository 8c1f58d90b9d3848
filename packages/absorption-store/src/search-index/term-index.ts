import {
  type Candidate,
  type IndexSummary,
  type SearchDocument,
  splitTerms,
  type TermIndex,
} from '@a2a/search'
import type { Sql, Statement, WriteSql } from '../sql/sql.ts'
import { servedInProject } from './project-condition.ts'

/** Postings lead from terms to `search_documents`. They are the only part of search that differs between the databases. */
export type Postings = {
  /** This query returns each item of one JSON array of strings as a row, in the column `value`. */
  eachTerm: string
  /** Picks the best lessons by BM25 as FTS5 computes it, with a hit in the head counting twice. `isWanted` is a condition on a document. */
  candidates(sql: Sql, terms: string[], isWanted: Statement, limit: number): Promise<Candidate[]>
  /** Builds the query for `TermIndex.holders`. Its one row has a JSON array, `seqs`, which is far cheaper than a row each. */
  holders(term: string, limit: number): Statement
  add(seq: number, document: SearchDocument): Statement
  remove(seq: number, document: SearchDocument): Statement
  /** These statements rebuild all postings from `search_documents`. */
  rebuild: readonly string[]
}

export function termIndex(sql: Sql, postings: Postings, { includesProbation = false } = {}): TermIndex {
  function wantedIn(project: string | undefined): Statement {
    const [isServed, ...values] = servedInProject(project)
    return [includesProbation ? isServed : `${isServed} AND is_on_probation = 0`, ...values]
  }

  return {
    summary: async () =>
      (await sql.get<IndexSummary>('SELECT * FROM search_summary')) ?? {
        lessons: 0,
        head_terms: 0,
        body_terms: 0,
      },

    async frequencies(terms) {
      const rows = await sql.all<{ term: string; lessons: number }>(
        `SELECT term, lessons FROM search_terms WHERE term IN (${postings.eachTerm}) AND lessons > 0 ORDER BY term`,
        JSON.stringify(terms),
      )
      return new Map(rows.map(({ term, lessons }) => [term, lessons]))
    },

    candidates: (terms, { project, limit }) => postings.candidates(sql, terms, wantedIn(project), limit),

    async holders(term, limit) {
      const row = await sql.get<{ seqs: string | null }>(...postings.holders(term, limit))
      // SQL promises no order within an aggregate. It is in order already, so this is one pass.
      return (JSON.parse(row?.seqs ?? '[]') as number[]).sort((a, b) => b - a)
    },

    documents(seqs, project) {
      const [isServed, ...values] = wantedIn(project)
      return sql.all(
        `SELECT seq, delta_id, head, body, body_terms, may_expire FROM search_documents
         WHERE seq IN (SELECT CAST(value AS BIGINT) FROM (${postings.eachTerm}) AS seqs) AND ${isServed}`,
        JSON.stringify(seqs),
        ...values,
      )
    },
  }
}

export type TermIndexWriter = ReturnType<typeof termIndexWriter>
type Change = { seq: number; document: SearchDocument; sign: 1 | -1 }

/** A transaction's postings are written together, since FTS5 starts a new segment whenever other statements come between. */
export function termIndexWriter(sql: WriteSql, postings: Postings) {
  const changes: Change[] = []

  return {
    async flush() {
      if (changes.length === 0) return
      for (const { seq, document, sign } of changes)
        await sql.runAhead(...(sign > 0 ? postings.add : postings.remove)(seq, document))
      for (const statement of counts(changes, postings)) await sql.runAhead(...statement)
    },

    async add(deltaId: string, document: SearchDocument, { isOnProbation }: { isOnProbation: boolean }) {
      const { may_expire, head, body } = document
      const inserted = await sql.get<{ seq: number }>(
        `INSERT INTO search_documents SELECT seq, delta_id, project, ?, ?, ?, ?, ? FROM lessons WHERE delta_id = ?
         RETURNING seq`,
        splitTerms(body).length,
        may_expire,
        head,
        body,
        Number(isOnProbation),
        deltaId,
      )
      if (inserted) changes.push({ seq: inserted.seq, document, sign: 1 })
    },

    /** Does nothing for a lesson that is not in the index. */
    async remove(seq: number) {
      const query = 'DELETE FROM search_documents WHERE seq = ? RETURNING head, body, may_expire'
      const document = await sql.get<SearchDocument>(query, seq)
      if (document) changes.push({ seq, document, sign: -1 })
    },
  }
}

/** Postings can be counted only by reading them all, so the counts are kept beside them. */
function counts(changes: Change[], { eachTerm }: Postings): Statement[] {
  const gains = new Map<string, number>()
  let [lessons, headTerms, bodyTerms] = [0, 0, 0]
  for (const { document, sign } of changes) {
    const terms = splitTerms(document.body)
    for (const term of new Set(terms)) gains.set(term, (gains.get(term) ?? 0) + sign)
    lessons += sign
    headTerms += sign * splitTerms(document.head).length
    bodyTerms += sign * terms.length
  }

  const termsByGain = new Map<number, string[]>()
  for (const [term, gain] of gains) {
    const terms = termsByGain.get(gain)
    if (terms) terms.push(term)
    else termsByGain.set(gain, [term])
  }
  const upsert = `INSERT INTO search_terms (term, lessons) SELECT value, ? FROM (${eachTerm}) AS terms WHERE true
    ON CONFLICT (term) DO UPDATE SET lessons = search_terms.lessons + excluded.lessons`
  return [
    ...Array.from(termsByGain, ([gain, terms]): Statement => [upsert, gain, JSON.stringify(terms)]),
    [
      'UPDATE search_summary SET lessons = lessons + ?, head_terms = head_terms + ?, body_terms = body_terms + ?',
      lessons,
      headTerms,
      bodyTerms,
    ],
  ]
}
