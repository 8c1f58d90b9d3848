import type { Postings } from '../search-index/term-index.ts'

export const sqlitePostings: Postings = {
  eachTerm: 'SELECT value FROM json_each(?)',

  candidates(sql, terms, [isServed, ...values], limit) {
    return sql.all(
      // The inner LIMIT keeps the join outside, so that only the best lessons' rows are read.
      `SELECT seq, delta_id, head, body, body_terms, may_expire FROM search_documents WHERE seq IN (
         SELECT seq FROM (
           SELECT rowid AS seq, bm25(search_postings, 2, 1) AS score FROM search_postings
           WHERE search_postings MATCH ? ORDER BY score LIMIT -1
         ) CROSS JOIN search_documents USING (seq)
         WHERE ${isServed} ORDER BY score LIMIT ?
       ) ORDER BY seq DESC`,
      // Terms are quoted, so that AND, OR and NEAR are words. A term never holds a quote.
      terms.map((term) => `"${term}"`).join(' OR '),
      ...values,
      limit,
    )
  },

  holders: (term, limit) => [
    `SELECT json_group_array(rowid) AS seqs FROM (
       SELECT rowid FROM search_postings WHERE search_postings MATCH ? ORDER BY rowid DESC LIMIT CAST(? AS INTEGER)
     )`,
    `"${term}"`,
    limit,
  ],

  add: (seq, { head, body }) => [
    'INSERT INTO search_postings (rowid, head, body) VALUES (CAST(? AS INTEGER), ?, ?)',
    seq,
    head,
    body,
  ],

  // FTS5 keeps its totals right if it is told what the row held. With `contentless_delete` they only ever grow, and skew BM25.
  remove: (seq, { head, body }) => [
    "INSERT INTO search_postings (search_postings, rowid, head, body) VALUES ('delete', CAST(? AS INTEGER), ?, ?)",
    seq,
    head,
    body,
  ],

  rebuild: [
    "INSERT INTO search_postings (search_postings) VALUES ('delete-all')",
    'INSERT INTO search_postings (rowid, head, body) SELECT seq, head, body FROM search_documents',
  ],
}
