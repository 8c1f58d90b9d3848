import type { SearchDocument } from './document.ts'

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
