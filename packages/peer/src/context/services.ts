import type {
  AuditInfo,
  Keyring,
  Readers,
  RecordedEvent,
  Store,
  Transaction,
  WriteOptions,
} from '@a2a/absorption-store'
import type { Authorizer } from '@a2a/authority'
import type { Client } from '@a2a/transport-http'
import type { Requester } from './actors.ts'
import type { Backlog } from './backlog.ts'
import type { Logger } from './logger.ts'
import type { RefusalLog } from './refusal-log.ts'
import type { Settings } from './settings.ts'

/** What a read needs. It includes the time and the settings, because a lesson's expiry is judged as it is read. */
export type ReadContext = { read: Readers; settings: Settings; keyring: Keyring; nowMs: number }

/** What a write of this peer's own needs: the open transaction, who asked for it, and the time. */
export type LocalWriteContext = ReadContext & { tx: Transaction; audit: AuditInfo }

/** A write that may answer another peer also checks grants and records refusals. */
export type WriteContext = LocalWriteContext & { refusals: RefusalLog; authorizer(): Authorizer }

/** All that a peer's functions can work with. Only the flows that cross most features take the whole; others name theirs with `Uses`. */
export type Services = {
  store: Store
  keyring: Keyring
  client: Client
  settings: Settings
  log: Logger
  now(): number
  random(): number
  /** Verifies grants from this peer itself, and from the roots that it trusts. */
  authorizer(): Authorizer
  refusals: RefusalLog
  backlog: Backlog
  /** The negotiations that the policy is being asked about, so that it is asked once. */
  consultations: Map<string, Promise<void>>
  /** Reads what has been committed, as of now. */
  view(): ReadContext
  /** Makes the context for one requester's part of an open transaction. */
  writeContext(tx: Transaction, requester: Requester): WriteContext
  /** Runs `work` in one transaction, which is on disk when this resolves. */
  transact<T>(requester: Requester, work: (write: WriteContext) => Promise<T>): Promise<T>
  /** Works as `transact` does, and also gives the events that the work led to, with their signed records. */
  transactRecorded<T>(
    requester: Requester,
    work: (write: WriteContext) => Promise<T>,
    options?: WriteOptions,
  ): Promise<{ value: T; events: readonly RecordedEvent[] }>
}

export type Uses<Name extends keyof Services> = Pick<Services, Name>

/** What work of this peer's own takes, such as a job or upkeep. */
export type LocalServices = Uses<'store' | 'view' | 'transact' | 'keyring' | 'settings' | 'log' | 'now'>

/** What calling another peer takes: finding it, signing for it, showing it a grant and keeping its signed answer. */
export type OutboundServices = LocalServices & Uses<'client'>

export function createView({ store, settings, now }: Uses<'store' | 'settings' | 'now'>): Services['view'] {
  return () => ({ read: store, settings, keyring: store.keyring, nowMs: now() })
}

export function createTransactions(services: Uses<'store' | 'settings' | 'now' | 'authorizer' | 'refusals'>) {
  const { store, settings, now, authorizer, refusals } = services

  function writeContext(tx: Transaction, requester: Requester): WriteContext {
    const nowMs = now()
    const { actor, request } =
      typeof requester === 'string' ? { actor: requester, request: undefined } : requester
    const audit = { actor, request, atMs: nowMs }
    return { tx, read: tx, settings, keyring: store.keyring, authorizer, refusals, nowMs, audit }
  }
  return {
    writeContext,
    transact: (requester, work) => store.write((tx) => work(writeContext(tx, requester))),
    transactRecorded: (requester, work, options) =>
      store.writeRecorded((tx) => work(writeContext(tx, requester)), options),
  } satisfies Partial<Services>
}
