import type { Identity } from '@a2a/crypto'
import { type EventReader, type EventWriter, eventReader } from '../audit/events.ts'
import { Journal } from '../audit/journal.ts'
import { type KeptRecordReader, type KeptRecordTable, keptRecordTable } from '../audit/kept-records.ts'
import { type ConsentReader, type ConsentTable, consentTable } from '../authority/consents.ts'
import { type GrantReader, type GrantTable, grantTable } from '../authority/grants.ts'

import { type CommitmentReader, commitmentReader } from '../commitments/reader.ts'
import { type TrialReader, type TrialWriter, trialReader, trialWriter } from '../commitments/trials.ts'
import { type CommitmentWriter, commitmentWriter } from '../commitments/writer.ts'
import { type FileCleaner, requestScrub } from '../erasure/scrubber.ts'
import type { RotatableKeyring } from '../keys/keyring.ts'
import { type LessonReader, lessonReader } from '../lessons/reader.ts'
import { type UsageReader, type UsageWriter, usageReader, usageWriter } from '../lessons/usage.ts'
import { type LessonWriter, lessonWriter } from '../lessons/writer.ts'
import { type CounterTable, counterTable } from '../limits/counters.ts'
import { type NonceTable, nonceTable } from '../limits/nonces.ts'
import {
  type AgreementReader,
  type AgreementWriter,
  agreementReader,
  agreementWriter,
} from '../network/agreements.ts'
import { type AuthorKeyReader, type AuthorKeyTable, authorKeyTable } from '../network/author-keys.ts'
import { type InviteTable, inviteTable } from '../network/invites.ts'
import { type LinkReader, type LinkTable, linkTable, type Route, type Share } from '../network/links.ts'
import {
  type NegotiationReader,
  type NegotiationWriter,
  negotiationReader,
  negotiationWriter,
} from '../network/negotiations.ts'
import { type OutboxReader, type OutboxTable, outboxTable } from '../network/outbox.ts'
import { type PeerReader, type PeerWriter, peerReader, peerWriter } from '../network/peers.ts'
import { type RetractionReader, type RetractionTable, retractionTable } from '../network/retractions.ts'
import type { Dialect } from '../schema/dialect.ts'
import { type Postings, termIndexWriter } from '../search-index/term-index.ts'
import type { Sql, WriteSql } from '../sql/sql.ts'

export type Readers = {
  lessons: LessonReader
  trials: TrialReader
  events: EventReader
  usage: UsageReader
  peers: PeerReader
  routes: LinkReader<Route>
  shares: LinkReader<Share>
  retractions: RetractionReader
  authorKeys: AuthorKeyReader
  outbox: OutboxReader
  negotiations: NegotiationReader
  agreements: AgreementReader
  commitments: CommitmentReader
  grants: GrantReader
  consents: ConsentReader
  keptRecords: KeptRecordReader
}

export type Transaction = {
  lessons: LessonWriter
  trials: TrialWriter
  events: EventWriter
  usage: UsageWriter
  peers: PeerWriter
  invites: InviteTable
  routes: LinkTable<Route>
  shares: LinkTable<Share>
  retractions: RetractionTable
  authorKeys: AuthorKeyTable
  outbox: OutboxTable
  negotiations: NegotiationWriter
  agreements: AgreementWriter
  commitments: CommitmentWriter
  grants: GrantTable
  consents: ConsentTable
  keptRecords: KeptRecordTable
  nonces: NonceTable
  counters: CounterTable
  /** Gives the new key, which `keyring.current()` gives too once the write has resolved. */
  rotateKey(): Promise<Identity>
  /** Has the next `scrub` clear out of the files what this write deletes. `lessons.erase` does so by itself. */
  requestScrub(): Promise<void>
}

/** A backend holds the parts that differ between SQLite and PostgreSQL. */
export type Backend = { keyring: RotatableKeyring; dialect: Dialect; postings: Postings; files?: FileCleaner }

export function createReaders(reader: Sql): Readers {
  return {
    lessons: lessonReader(reader),
    trials: trialReader(reader),
    events: eventReader(reader),
    commitments: commitmentReader(reader),
    grants: grantTable(reader),
    consents: consentTable(reader),
    keptRecords: keptRecordTable(reader),
    peers: peerReader(reader),
    routes: linkTable(reader, 'routes'),
    shares: linkTable(reader, 'shares'),
    retractions: retractionTable(reader),
    authorKeys: authorKeyTable(reader),
    outbox: outboxTable(reader),
    negotiations: negotiationReader(reader),
    agreements: agreementReader(reader),
    usage: usageReader(reader),
  }
}

/** Gives `work` the tables of an open transaction, and then writes what they have buffered. */
export async function runTransaction<T>(
  sql: WriteSql,
  { keyring, dialect, postings }: Backend,
  work: (tx: Transaction) => Promise<T>,
): Promise<T> {
  const journal = new Journal(sql, keyring)
  const events = journal.writer()
  const terms = termIndexWriter(sql, postings)
  const lessons = lessonWriter(sql, events, terms)
  const nonces = nonceTable(sql)
  const counters = counterTable(sql)
  const commitments = commitmentWriter(sql, events, dialect.skipLocked)

  const result = await work({
    events,
    lessons,
    usage: usageWriter(sql, events),
    commitments,
    trials: trialWriter(sql, commitments),
    grants: grantTable(sql),
    consents: consentTable(sql),
    keptRecords: keptRecordTable(sql),
    peers: peerWriter(sql, events),
    invites: inviteTable(sql),
    routes: linkTable(sql, 'routes'),
    shares: linkTable(sql, 'shares'),
    retractions: retractionTable(sql),
    authorKeys: authorKeyTable(sql),
    outbox: outboxTable(sql),
    negotiations: negotiationWriter(sql, events),
    agreements: agreementWriter(sql, events),
    nonces,
    counters,
    requestScrub: () => requestScrub(sql),
    rotateKey: () => keyring.rotate(sql),
  })

  // The events come late, since they are still being signed. An erasure comes last, since it clears out what quotes the lesson.
  for (const table of [counters, nonces, terms, journal, lessons]) await table.flush()
  return result
}
