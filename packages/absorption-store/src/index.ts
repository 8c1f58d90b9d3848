/// <reference types="node" preserve="true" />

export type { Recorded } from './audit/journal.ts'
export type { KeptRecord } from './audit/kept-records.ts'
export type { ConsentRequest } from './authority/consents.ts'
export type { GrantRole, StoredGrant } from './authority/grants.ts'
export type { Census } from './census.ts'
export { type Claim, type Commitment, type Ending, trialKind } from './commitments/commitment.ts'
export type { CommitmentFilter } from './commitments/reader.ts'
export type { End } from './commitments/writer.ts'
export type { BackupOptions } from './copy/backup.ts'
export type { Copied } from './copy/copy-store.ts'
export type { Location } from './copy/end.ts'
export { backUpStore, moveStore, restoreStore } from './copy/lazy.ts'
export type { Moved } from './copy/move.ts'
export type { RestoreOptions } from './copy/restore.ts'
export type { Cause, EventFilter, NewEvent, RequestFacts, StoredEvent } from './events.ts'
export { type Inspection, inspectStore } from './inspect/inspect-store.ts'
export { storePathIn } from './key-file.ts'
export type { Keyring } from './keyring.ts'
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
export type { Journey, Route, Share, ShareVerdict } from './network/links.ts'
export type { NestedPacket, StoredNegotiation } from './network/negotiations.ts'
export type { OutboxItem } from './network/outbox.ts'
export type { FeedHold, KnownPeer, ShareRule, Trust, WitnessedLog } from './network/peers.ts'
export { openPostgresStore, openSqliteStore, type Store } from './open.ts'
export type { PostgresOptions } from './postgres/open.ts'
export type { Timeouts } from './postgres/timeouts.ts'
export { lexicalRanker, type Match, type Ranker, type RankScope } from './search/lexical-ranker.ts'
export type { Scope } from './search/term-index.ts'
export { termsOf } from './search/terms.ts'
export type { CommitReport } from './sql.ts'
export type { Readers, Transaction, WriteOptions } from './store.ts'
export type { Trial } from './trials.ts'
export type { FeedbackCounts, Outcome, Servings } from './usage.ts'
