export type { Cause, EventFilter, StoredEvent } from './events.ts'
export {
  type Effect,
  type Evidence,
  type Lesson,
  type LessonStatus,
  lessonStatuses,
  type Origin,
  type Standing,
} from './lesson.ts'
export type { LessonFilter, LessonKey } from './lesson-reader.ts'
export type { NewLesson } from './lesson-writer.ts'
export type { StoredAgreement } from './network/agreements.ts'
export type { Invite } from './network/invites.ts'
export type { Journey, Route, Share } from './network/links.ts'
export type { NestedPacket, StoredNegotiation } from './network/negotiations.ts'
export type { OutboxItem } from './network/outbox.ts'
export type { KnownPeer, ShareRule, Trust } from './network/peers.ts'
export { lexicalRanker, type Match, type Ranker } from './search/lexical-ranker.ts'
export { openSqliteStore } from './sqlite/open.ts'
export type { Readers, Store, Transaction } from './store.ts'
export type { Claim, Trial } from './trials.ts'
export type { FeedbackCounts, Outcome, Servings } from './usage.ts'
