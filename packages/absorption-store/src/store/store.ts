import type { LogStorage } from '@a2a/audit'
import type { TermIndex } from '@a2a/search'
import { closeEpochs, findLogEnd } from '../audit/epochs.ts'
import type { RecordedEvent } from '../audit/events.ts'
import { logStorage } from '../audit/log-storage.ts'
import { createScrubber } from '../erasure/scrubber.ts'
import type { Keyring } from '../keys/keyring.ts'
import { termIndex } from '../search-index/term-index.ts'
import type { Database } from '../sql/database.ts'
import type { DeferOptions } from '../sql/write-queue.ts'
import { countStoreContents, type StoreCounts } from './counts.ts'
import { type Backend, createReaders, type Readers, runTransaction, type Transaction } from './transaction.ts'

export type WriteOptions = DeferOptions & {
  /** The work does nothing outside its transaction, so it may be run again. Such writes share a commit. */
  isRepeatable?: boolean
}

type Work<T> = (tx: Transaction) => Promise<T>

/** A store holds all of a peer that survives a restart. Any number of processes may have one store open. */
export type Store = Readers & {
  /** `lexicalRanker` of `@a2a/search` reads the active lessons through this index. */
  terms: TermIndex
  /** This index has the lessons on probation too. They are kept out of `terms`, where they could crowd out the active ones. */
  termsWithProbation: TermIndex
  /** This key signs the record of each event. */
  keyring: Keyring
  /** Checkpoints, proofs and exports read the signed records here. */
  log: LogStorage
  /**
   * Runs `work` atomically and alone, and resolves once its changes are on disk. If it throws, none remain.
   * Every other writer waits for it, so await nothing in it but `tx`, and never another `write`.
   *
   * @throws A2AError `store_unavailable` when trying again later may succeed.
   */
  write<T>(work: Work<T>, options?: WriteOptions): Promise<T>
  /** Works like `write`, and also returns the events that `work` appended, with their signed records. */
  writeRecorded<T>(
    work: Work<T>,
    options?: WriteOptions,
  ): Promise<{ value: T; events: readonly RecordedEvent[] }>
  /**
   * Passes `item` to `writeAll`, in one transaction with up to 255 others that wait for the same function, and gives
   * its result. If that throws, each item is tried again alone, so it must do nothing outside `tx`.
   */
  writeInBatch<Item, Result>(
    writeAll: (tx: Transaction, items: Item[]) => Promise<Result[]>,
    item: Item,
    options?: DeferOptions,
  ): Promise<Result>
  /** Makes sure that the log has an open epoch. With `hasLostRecords`, it opens a new one. */
  startLog(atMs: number, options?: { hasLostRecords?: boolean }): Promise<void>
  counts(nowMs: number): Promise<StoreCounts>
  /** Commits the smallest write there is. @throws A2AError as `write` does. */
  probe(): Promise<void>
  /**
   * Clears erased text out of SQLite's file, and purged text out of its write-ahead log. It returns false if that log
   * is in use. With `mayWait`, it acts only if a lesson was erased, and not while rewriting has had its share of time.
   */
  scrub(options?: { mayWait?: boolean }): Promise<boolean>
  watchCommits: Database['watchCommits']
  /** Closes the store once the pending writes are done. */
  close(): Promise<void>
}

async function runInOrder<T>(tx: Transaction, works: Work<T>[]): Promise<T[]> {
  const results: T[] = []
  for (const work of works) results.push(await work(tx))
  return results
}

export function createStore(database: Database, backend: Backend): Store {
  const { keyring, postings } = backend
  const { reader } = database

  const writeInBatch: Store['writeInBatch'] = (writeAll, item, options) =>
    database.writeInBatch({
      item,
      batchKey: writeAll,
      writeAll: (sql, items) => runTransaction(sql, backend, (tx) => writeAll(tx, items)),
      onDeferred: options?.onDeferred,
      maxWaitMs: options?.maxWaitMs,
    })

  const write = <T>(work: Work<T>, options?: WriteOptions): Promise<T> =>
    options?.isRepeatable
      ? writeInBatch(runInOrder<T>, work, options)
      : database.write((sql) => runTransaction(sql, backend, work), options)

  return {
    ...createReaders(reader),
    terms: termIndex(reader, postings),
    termsWithProbation: termIndex(reader, postings, { includesProbation: true }),
    keyring,
    log: logStorage(reader, () => keyring.current().fingerprint, database.write),
    write,
    writeInBatch,
    writeRecorded: (work, options) =>
      write(async (tx) => {
        const start = tx.events.appended.length
        return { value: await work(tx), events: tx.events.appended.slice(start) }
      }, options),
    async startLog(atMs, { hasLostRecords = false } = {}) {
      if (hasLostRecords) await database.write(closeEpochs)
      if ((await findLogEnd(reader, keyring.current().fingerprint)).opening)
        await write((tx) => tx.events.append({ kind: 'log_started', actor: 'local', atMs }))
    },
    counts: (nowMs) => countStoreContents(reader, nowMs),
    async probe() {
      await database.write((sql) => sql.run('UPDATE probes SET made = made + 1'))
    },
    scrub: createScrubber(database, backend.files),
    watchCommits: database.watchCommits,
    close: () => database.close(),
  }
}
