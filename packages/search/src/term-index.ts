import type { SearchDocument } from './document.ts'

/** A summary says how many lessons an index holds, and how many terms their headlines and their bodies have in all. */
export type IndexSummary = { lessons: number; head_terms: number; body_terms: number }

/** `seq` is a positive number that rises with each new lesson, and `body_terms` counts its terms. */
export type Candidate = SearchDocument & { seq: number; delta_id: string; body_terms: number }

/** A search returns at most `limit` lessons, out of those that belong to `project` or to no project. */
export type Scope = { project?: string; limit: number }

/** The ranker asks only this of an index. It does the scoring itself, so every index gives the same scores. */
export type TermIndex = {
  summary(): Promise<IndexSummary>
  /** Counts the lessons whose body holds each term. A term that no lesson holds is left out. */
  frequencies(terms: string[]): Promise<Map<string, number>>
  /** Picks the most promising lessons that hold any of the terms, and returns them newest first. */
  candidates(terms: string[], scope: Scope): Promise<Candidate[]>
  /** Returns the `seq` of each lesson that holds the term, in any project, newest first. */
  holders(term: string, limit: number): Promise<number[]>
  /** Returns the lessons with these `seq` numbers, apart from those of other projects. */
  documents(seqs: number[], project: string | undefined): Promise<Candidate[]>
}
