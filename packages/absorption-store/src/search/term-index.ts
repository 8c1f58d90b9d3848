import type { Sql, Statement } from '../sql.ts'
import { type SearchDocument, splitTerms } from './document.ts'

export type IndexSummary = { lessons: number; head_terms: number; body_terms: number }

export type Candidate = SearchDocument & { delta_id: string; body_terms: number }

/** Which lessons a search may return: those of no project, and those of this one. */
export type Scope = { project?: string; limit: number }

/** What a database must tell about the active lessons' terms. Scoring is done above it, alike for all databases. */
export type TermIndex = {
  summary(): Promise<IndexSummary>
  /** How many lessons hold each term. Terms that none holds are left out. */
  frequencies(terms: string[]): Promise<Map<string, number>>
  /** The most promising of the lessons that hold any of the terms, newest first. */
  candidates(terms: string[], scope: Scope): Promise<Candidate[]>
}

export type TermIndexWriter = TermIndex & {
  add(seq: number, entry: SearchDocument & { delta_id: string; project: string | null }): Promise<void>
  /** Does nothing for a lesson that is not in the index. */
  remove(seq: number): Promise<void>
}

/** The way from terms to `search_documents`, which is the one part of search that each database has its own of. */
export type Postings = {
  /** A query whose rows are the items of one JSON array of strings, as `value`. */
  eachTerm: string
  /** By BM25 as FTS5 works it out, with a hit in the head counting twice. */
  candidates(sql: Sql, terms: string[], scope: Scope): Promise<Candidate[]>
  add(seq: number, document: SearchDocument): Statement
  remove(seq: number, document: SearchDocument): Statement
  /** Replaces them all by those of the documents as they stand. */
  rebuild: readonly string[]
  /** Runs statements in order, as cheaply as the database allows. None takes effect after one that failed. */
  runAll(sql: Sql, statements: Statement[]): Promise<unknown>
}

export function termIndex(sql: Sql, postings: Postings): TermIndexWriter {
  /** Postings can be counted only by reading them all, so the counts are kept beside them. */
  function counts({ head, body }: SearchDocument, sign: 1 | -1): Statement[] {
    const terms = splitTerms(body)
    return [
      [
        `INSERT INTO search_terms (term, lessons) SELECT value, ? FROM (${postings.eachTerm}) AS terms WHERE true
         ON CONFLICT (term) DO UPDATE SET lessons = search_terms.lessons + excluded.lessons`,
        sign,
        JSON.stringify([...new Set(terms)]),
      ],
      [
        'UPDATE search_summary SET lessons = lessons + ?, head_terms = head_terms + ?, body_terms = body_terms + ?',
        sign,
        sign * splitTerms(head).length,
        sign * terms.length,
      ],
    ]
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

    candidates: (terms, scope) => postings.candidates(sql, terms, scope),

    async add(seq, entry) {
      const { delta_id, project, may_expire, head, body } = entry
      const insert = 'INSERT INTO search_documents VALUES (?, ?, ?, ?, ?, ?, ?)'
      await postings.runAll(sql, [
        [insert, seq, delta_id, project, splitTerms(body).length, may_expire, head, body],
        postings.add(seq, entry),
        ...counts(entry, 1),
      ])
    },

    async remove(seq) {
      const query = 'DELETE FROM search_documents WHERE seq = ? RETURNING head, body, may_expire'
      const document = await sql.get<SearchDocument>(query, seq)
      if (document) await postings.runAll(sql, [postings.remove(seq, document), ...counts(document, -1)])
    },
  }
}
