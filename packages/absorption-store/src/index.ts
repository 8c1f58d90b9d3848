/// <reference types="node" preserve="true" />

export type { GrantRole } from './authority/grants.ts'
export type { Census } from './census.ts'
export type { Commitment, Ending } from './commitments/commitment.ts'
export type { CommitmentFilter } from './commitments/reader.ts'
export type { StoredEvent } from './events.ts'
export {
  type Effect,
  type Evidence,
  type Lesson,
  type LessonStatus,
  lessonStatuses,
  type Origin,
  type Standing,
} from './lesson.ts'
export type { ShareVerdict } from './network/links.ts'
export type { NestedPacket } from './network/negotiations.ts'
export type { KnownPeer, ShareRule, Trust } from './network/peers.ts'
export { openPostgresStore, openSqliteStore, type Store } from './open.ts'
export type { PostgresOptions } from './postgres/open.ts'
export type { Timeouts } from './postgres/timeouts.ts'
export type { CommitReport } from './sql.ts'
export type { Trial } from './trials.ts'
export type { FeedbackCounts, Outcome, Servings } from './usage.ts'
