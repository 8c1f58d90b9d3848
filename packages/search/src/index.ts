export { cutToFit, tokensOf } from './budget.ts'
export { documentOf, type SearchDocument, splitTerms } from './document.ts'
export { lexicalRanker, type Match, type Ranker, type RankScope } from './lexical-ranker.ts'
export {
  type CandidateLesson,
  type FailureMatch,
  type FailureScope,
  type JudgedLesson,
  matchFailure,
} from './match-failure.ts'
export { isToolOutput } from './signature/failure.ts'
export { contradiction } from './signature/judge.ts'
export type { Candidate, IndexSummary, Scope, TermIndex } from './term-index.ts'
export { termsOf } from './terms.ts'
