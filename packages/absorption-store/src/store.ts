import { type CounterTable, counterTable } from './counters.ts'
import { type EventReader, type EventWriter, eventTable } from './events.ts'
import { type LessonReader, lessonReader } from './lesson-reader.ts'
import { type LessonWriter, lessonWriter } from './lesson-writer.ts'
import {
  type AgreementReader,
  type AgreementWriter,
  agreementReader,
  agreementWriter,
} from './network/agreements.ts'
import { type InviteTable, inviteTable } from './network/invites.ts'
import { type LinkReader, type LinkTable, linkTable, type Route, type Share } from './network/links.ts'
import {
  type NegotiationReader,
  type NegotiationWriter,
  negotiationReader,
  negotiationWriter,
} from './network/negotiations.ts'
import { type OutboxReader, type OutboxTable, outboxTable } from './network/outbox.ts'
import { type PeerReader, type PeerWriter, peerReader, peerWriter } from './network/peers.ts'
import { type RetractionReader, type RetractionTable, retractionTable } from './network/retractions.ts'
import { type NonceTable, nonceTable } from './nonces.ts'
import type { TermIndex, TermIndexWriter } from './search/term-index.ts'
import type { Database, Sql } from './sql.ts'
import { type TrialReader, type TrialWriter, trialReader, trialWriter } from './trials.ts'
import { type UsageReader, type UsageWriter, usageReader, usageWriter } from './usage.ts'

export type Readers = {
  lessons: LessonReader
  trials: TrialReader
  events: EventReader
  usage: UsageReader
  peers: PeerReader
  routes: LinkReader<Route>
  shares: LinkReader<Share>
  retractions: RetractionReader
  outbox: OutboxReader
  negotiations: NegotiationReader
  agreements: AgreementReader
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
  outbox: OutboxTable
  negotiations: NegotiationWriter
  agreements: AgreementWriter
  nonces: NonceTable
  counters: CounterTable
}

/** All of a peer that survives a restart. Any number of processes may have one store open. */
export type Store = Readers & {
  /** The terms of the active lessons, for `lexicalRanker`. */
  terms: TermIndex
  /**
   * Runs `work` atomically and alone, and resolves once its changes are on disk. If it throws, none remain.
   * Every other writer waits for it, so await nothing in it but `tx`, and never another `write`.
   *
   * @throws A2AError `store_unavailable` when trying again later may succeed.
   */
  write<T>(work: (tx: Transaction) => Promise<T>): Promise<T>
  /** Waits for the writes already asked for. */
  close(): Promise<void>
}

/** Full-text search is the one part that each database does its own way. */
export function storeOn(database: Database, termIndexOn: (sql: Sql) => TermIndexWriter): Store {
  const { reader } = database
  return {
    lessons: lessonReader(reader),
    trials: trialReader(reader),
    events: eventTable(reader),
    peers: peerReader(reader),
    routes: linkTable(reader, 'routes'),
    shares: linkTable(reader, 'shares'),
    retractions: retractionTable(reader),
    outbox: outboxTable(reader),
    negotiations: negotiationReader(reader),
    agreements: agreementReader(reader),
    usage: usageReader(reader),
    terms: termIndexOn(reader),
    write: (work) => database.write((sql) => work(transactionOn(sql, termIndexOn(sql)))),
    close: () => database.close(),
  }
}

function transactionOn(sql: Sql, terms: TermIndexWriter): Transaction {
  const events = eventTable(sql)
  return {
    events,
    lessons: lessonWriter(sql, events, terms),
    usage: usageWriter(sql, events),
    trials: trialWriter(sql, events),
    peers: peerWriter(sql, events),
    invites: inviteTable(sql),
    routes: linkTable(sql, 'routes'),
    shares: linkTable(sql, 'shares'),
    retractions: retractionTable(sql),
    outbox: outboxTable(sql),
    negotiations: negotiationWriter(sql, events),
    agreements: agreementWriter(sql, events),
    nonces: nonceTable(sql),
    counters: counterTable(sql),
  }
}
