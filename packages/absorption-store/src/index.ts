/// <reference types="node" preserve="true" />

import { openPostgresStore as openPostgres, type PostgresOptions } from './postgres/open.ts'
import { openSqliteStore as openSqlite } from './sqlite/open.ts'

export type { StoredEvent } from './audit/events.ts'
export type { GrantRole } from './authority/grants.ts'
export type { CommitmentFilter } from './commitments/reader.ts'
export type { Trial } from './commitments/trials.ts'
export type { FeedbackCounts, Outcome, Servings } from './lessons/usage.ts'
export type { Commitment, Ending } from './model/commitment.ts'
export {
  type Effect,
  type Evidence,
  type Lesson,
  type LessonState,
  type LessonStatus,
  lessonStatuses,
  type Origin,
  type ReasonCode,
} from './model/lesson.ts'
export type { ShareVerdict } from './network/links.ts'
export type { NestedPacket } from './network/negotiations.ts'
export type { KnownPeer, ShareRule, Trust } from './network/peers.ts'
export type { PostgresOptions } from './postgres/open.ts'
export type { Timeouts } from './postgres/timeouts.ts'
export type { CommitReport } from './sql/sql.ts'
export type { Census } from './store/census.ts'

/**
 * This is an open store, for `createPeer({ store })`. Only this package can make one. Its tables and queries change
 * with the peer that uses them, so neither calling nor implementing them is promised.
 */
export type Store = {
  /** Closes the store once the pending writes are done. */
  close(): Promise<void>
  /** @internal Keeps any other object with a `close` from passing for a store. */
  readonly keyring: object
}

/** The signing key is kept in a file beside `path`. */
export const openSqliteStore: (path: string) => Promise<Store> = openSqlite

/** This needs the package `pg`, which is loaded on the first call. */
export const openPostgresStore: (url: string, options?: PostgresOptions) => Promise<Store> = openPostgres
