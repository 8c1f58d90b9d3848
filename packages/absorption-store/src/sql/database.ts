import { A2AError } from '@a2a/core'
import type { CommitReport, Sql, WriteSql } from './sql.ts'
import { type DeferOptions, type Write, type WriteConnection, WriteQueue } from './write-queue.ts'

export type Database = {
  /** The reader sees only committed data. */
  reader: Sql
  /** Runs `work` in a transaction that excludes the writers of every process, and resolves once it is durable. */
  write<T>(work: (sql: WriteSql) => Promise<T>, options?: DeferOptions): Promise<T>
  /** Works like `write`, but shares the transaction, and so the sync to disk, with others of its batch. */
  writeInBatch<Item, Result>(write: Write<Item, Result>): Promise<Result>
  /** `listener` replaces any earlier one, and must not throw. */
  watchCommits(listener: (report: CommitReport) => void): void
  close(): Promise<void>
}

/** `disconnect` runs once, after the writes that were asked for before the close. */
export function createDatabase(
  reader: Sql,
  writer: WriteConnection,
  disconnect: () => Promise<void>,
): Database {
  const queue = new WriteQueue(writer)
  let closing: Promise<void> | undefined
  const writeInBatch: Database['writeInBatch'] = (write) =>
    closing ? Promise.reject(new A2AError('store_unavailable', 'the store is closed')) : queue.add(write)

  return {
    reader,
    write: (work, options) =>
      writeInBatch({ ...options, item: undefined, writeAll: async (sql) => [await work(sql)] }),
    writeInBatch,
    watchCommits(listener) {
      queue.onCommit = listener
    },
    close: () => {
      closing ??= queue.close().then(disconnect)
      return closing
    },
  }
}
