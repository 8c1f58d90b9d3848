import { type SearchDocument, splitTerms } from '../search/document.ts'
import type { IndexSummary, TermIndexWriter } from '../search/term-index.ts'
import type { Sql } from '../sql.ts'

export function sqliteTermIndex(sql: Sql): TermIndexWriter {
  /** FTS5 can count a term only by reading all of its postings, so the counts are kept beside it. */
  async function count({ head, body }: SearchDocument, sign: 1 | -1): Promise<void> {
    const terms = splitTerms(body)
    await sql.run(
      `INSERT INTO search_terms (term, lessons) SELECT value, ? FROM json_each(?) WHERE true
       ON CONFLICT (term) DO UPDATE SET lessons = lessons + excluded.lessons`,
      sign,
      JSON.stringify([...new Set(terms)]),
    )
    await sql.run(
      'UPDATE search_summary SET lessons = lessons + ?, head_terms = head_terms + ?, body_terms = body_terms + ?',
      sign,
      sign * splitTerms(head).length,
      sign * terms.length,
    )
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
        'SELECT term, lessons FROM search_terms WHERE term IN (SELECT value FROM json_each(?)) AND lessons > 0',
        JSON.stringify(terms),
      )
      return new Map(rows.map(({ term, lessons }) => [term, lessons]))
    },

    candidates: (terms, { project, limit }) =>
      sql.all(
        `SELECT delta_id, head, body, body_terms, may_expire FROM search_documents WHERE seq IN (
           SELECT seq FROM search_postings JOIN search_documents ON seq = search_postings.rowid
           WHERE search_postings MATCH ? AND (project IS NULL OR project = ?)
           ORDER BY bm25(search_postings, 2, 1) LIMIT ?
         ) ORDER BY seq DESC`,
        // Quoted, so that AND, OR and NEAR are words. A term never holds a quote.
        terms.map((term) => `"${term}"`).join(' OR '),
        project ?? null,
        limit,
      ),

    async add(seq, entry) {
      const { delta_id, project, head, body } = entry
      await sql.run(
        'INSERT INTO search_documents VALUES (?, ?, ?, ?, ?, ?, ?)',
        seq,
        delta_id,
        project,
        splitTerms(body).length,
        entry.may_expire,
        head,
        body,
      )
      await sql.run(
        'INSERT INTO search_postings (rowid, head, body) VALUES (CAST(? AS INTEGER), ?, ?)',
        seq,
        head,
        body,
      )
      await count(entry, 1)
    },

    async remove(seq) {
      const document = await sql.get<SearchDocument>(
        'DELETE FROM search_documents WHERE seq = ? RETURNING head, body, may_expire',
        seq,
      )
      if (document === undefined) return
      await sql.run('DELETE FROM search_postings WHERE rowid = CAST(? AS INTEGER)', seq)
      await count(document, -1)
    },
  }
}
