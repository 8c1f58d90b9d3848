import type { Postings } from '../search-index/term-index.ts'
import { postingsKey } from './dialect.ts'

/** The ranker never asks for this many postings to be scored. */
const maxPostingsOfTerm = 20_000

const eachTerm = 'SELECT json_array_elements_text(?) AS value'

const insert = `INSERT INTO search_postings (seq, hits, length, term)
  SELECT seq, hits, length, term FROM search_documents, LATERAL (
    SELECT term, sum(weight) AS hits, sum(count(*)) OVER () AS length FROM (
      SELECT unnest(string_to_array(head, ' ')) AS term, 2 AS weight
      UNION ALL SELECT unnest(string_to_array(body, ' ')), 1
    ) AS occurrences GROUP BY term
  ) AS terms`

// The formula and its constants are those of https://sqlite.org/fts5.html#the_bm25_function, so that both stores
// pick the same candidates. The inner LIMITs also keep the planner to one probe for each term and each document.
// The summary is not joined, since the penalty on scanning it would drown the costs of the other choices.
const candidates = (isServed: string) => `WITH wanted AS MATERIALIZED (
    SELECT term,
      greatest(ln(((SELECT lessons FROM search_summary) - lessons + 0.5) / (lessons + 0.5::float8)), 1e-6) AS rarity,
      (SELECT (head_terms + body_terms)::float8 / lessons FROM search_summary) AS mean_length
    FROM search_terms WHERE term IN (${eachTerm}) AND lessons > 0
  ), ranked AS (
    SELECT seq, sum(rarity * (hits * 2.2::float8 / (hits + 1.2 * (0.25 + 0.75::float8 * length / mean_length)))) AS score
    FROM wanted, LATERAL (
      SELECT seq, hits, length FROM search_postings WHERE term = wanted.term
      ORDER BY seq DESC LIMIT ${maxPostingsOfTerm}
    ) AS postings
    GROUP BY seq ORDER BY score DESC, seq
  )
  SELECT seq, delta_id, head, body, body_terms, may_expire FROM (
    SELECT document.* FROM ranked, LATERAL (
      SELECT * FROM search_documents WHERE seq = ranked.seq AND ${isServed} LIMIT 1
    ) AS document
    ORDER BY score DESC, ranked.seq LIMIT ?
  ) AS best ORDER BY seq DESC`

export const postgresPostings: Postings = {
  eachTerm,

  candidates(sql, terms, [isServed, ...values], limit) {
    return sql.all(candidates(isServed), JSON.stringify(terms), ...values, limit)
  },

  holders: (term, limit) => [
    `SELECT json_agg(seq)::text AS seqs FROM (
       SELECT seq FROM search_postings WHERE term = ? ORDER BY seq DESC LIMIT ?
     ) AS newest`,
    term,
    limit,
  ],

  add: (seq) => [`${insert} WHERE seq = ?`, seq],

  remove: (seq, { head, body }) => [
    "DELETE FROM search_postings WHERE term = ANY (string_to_array(?, ' ')) AND seq = ?",
    `${head} ${body}`,
    seq,
  ],

  // An index is built far faster by one sort than row by row.
  rebuild: [
    'TRUNCATE search_postings',
    'ALTER TABLE search_postings DROP CONSTRAINT postings_by_term',
    insert,
    `ALTER TABLE search_postings ADD ${postingsKey}`,
    'ANALYZE search_postings',
  ],
}
