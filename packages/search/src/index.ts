export { cutToFit, estimateTokens } from './budget.ts'
export { type SearchDocument, splitTerms, toSearchDocument } from './document.ts'
export { type ErrorLine, errorLinesOf, showsError } from './error-lines.ts'
export { lexicalRanker, type Match, type Ranker, type RankScope } from './lexical-ranker.ts'
export {
  type CandidateLesson,
  type FailureMatch,
  type JudgedLesson,
  type MatchFailureOptions,
  matchFailure,
  outscores,
} from './match-failure.ts'
export { otherErrorIn, sharedErrorLine } from './shared-error.ts'
export { isToolOutput } from './signature/failure.ts'
export { whyDifferentError } from './signature/judge.ts'
export { describeTasks, keywordsOf, likenessOf, type TaskKeywords, taskExcerpt } from './tasks.ts'
export type { Candidate, IndexSummary, Scope, TermIndex } from './term-index.ts'
export { termsOf } from './text/terms.ts'
