import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises'
import { A2AError, isA2AError } from '@a2a/core'
import type { CommitReport, WriteSql } from './sql.ts'

/** Bounds how long one commit holds the write lock. */
const maxBatchSize = 256

/** A batch starts once this many turns of the event loop in a row have brought no write, or after the most. */
const gatherTurns = { quiet: 2, most: 8 }

/** A deferred write is dropped after `maxWaitMs`, or `closingWaitMs` after a close, or if `maxQueued` writes wait. */
export const deferredWriteLimits = { retryMs: 10, maxWaitMs: 5000, closingWaitMs: 500, maxQueued: 4096 }

export type DeferOptions = {
  /**
   * Set this for a write that matters less than its caller's time. It is called when the write has to wait for another,
   * so that the caller can go on. The write is then made later, or fails within the limits of `deferredWriteLimits`.
   */
  onDeferred?(): void
  /** A deferred write fails once it has waited this long. */
  maxWaitMs?: number
}

export type WriteConnection = WriteSql & {
  /** Opens a transaction that excludes every other writer. */
  begin(): Promise<void>
  /** Works like `begin`, but returns false at once if another connection holds the lock. */
  tryBegin(): Promise<boolean>
}

export type Write<Item, Result> = DeferOptions & {
  item: Item
  /** Writes that wait with the same key share a transaction. A write with no key has one of its own. */
  batchKey?: object
  /** Gives one result for each item, in order. */
  writeAll(sql: WriteSql, items: Item[]): Promise<Result[]>
}

type QueuedWrite = Write<unknown, unknown> & {
  resolve(result: unknown): void
  reject(error: unknown): void
  queuedAtMs: number
}

/** Runs one transaction at a time. If a batch fails, its writes run again one by one, so that each fails alone. */
export class WriteQueue {
  readonly #connection: WriteConnection
  #waiting: QueuedWrite[] = []
  #draining: Promise<void> | undefined
  #closedAtMs = Number.POSITIVE_INFINITY
  onCommit: ((report: CommitReport) => void) | undefined

  constructor(connection: WriteConnection) {
    this.#connection = connection
  }

  add<Item, Result>(write: Write<Item, Result>): Promise<Result> {
    const { item, batchKey, writeAll, onDeferred, maxWaitMs } = write
    if (onDeferred && this.#waiting.length >= deferredWriteLimits.maxQueued)
      return Promise.reject(new A2AError('store_unavailable', 'too many writes are waiting for the store'))
    if (this.#draining) onDeferred?.()
    return new Promise((resolve, reject) => {
      const queuedAtMs = performance.now()
      this.#waiting.push({ item, batchKey, writeAll, onDeferred, maxWaitMs, resolve, reject, queuedAtMs })
      this.#draining ??= this.#drain()
    })
  }

  /** Waits for the pending writes. Deferred ones get only `deferredWriteLimits.closingWaitMs` more. */
  async close(): Promise<void> {
    this.#closedAtMs = performance.now()
    await this.#draining
  }

  async #drain(): Promise<void> {
    while (this.#waiting.length > 0) {
      await this.#gather()
      await this.#commit(this.#takeBatch())
    }
    this.#draining = undefined
  }

  /** Lets the senders that were just answered join, or they would settle into small batches that take turns. */
  async #gather(): Promise<void> {
    for (let turn = 0, quiet = 0; turn < gatherTurns.most && quiet < gatherTurns.quiet; turn++) {
      const known = this.#waiting.length
      await nextTurn()
      quiet = this.#waiting.length === known ? quiet + 1 : 0
    }
  }

  #takeBatch(): QueuedWrite[] {
    const batchKey = this.#waiting[0]?.batchKey
    if (batchKey === undefined) return this.#waiting.splice(0, 1)
    const batch: QueuedWrite[] = []
    const rest: QueuedWrite[] = []
    for (const write of this.#waiting)
      (write.batchKey === batchKey && batch.length < maxBatchSize ? batch : rest).push(write)
    this.#waiting = rest
    return batch
  }

  async #commit(batch: QueuedWrite[]): Promise<void> {
    const sql = this.#connection
    const [startedAt, behind] = [process.uptime(), this.#waiting.length]
    const report = (isCommitted: boolean) =>
      this.onCommit?.({ writes: batch.length, seconds: process.uptime() - startedAt, isCommitted })
    try {
      if (!(await this.#begin(batch))) return await this.#defer(batch)
      const results = await batch[0]?.writeAll(
        sql,
        batch.map(({ item }) => item),
      )
      await sql.run('COMMIT')
      for (const [index, write] of batch.entries()) write.resolve(results?.[index])
      report(true)
    } catch (error) {
      // The database may have rolled back already, in which case this fails and nothing is left to undo.
      await sql.run('ROLLBACK').catch(() => {})
      const isDown = isA2AError(error, 'store_unavailable')
      if (batch.length > 1 && !isDown) {
        this.#waiting.unshift(...batch.map((write) => ({ ...write, batchKey: undefined })))
        return
      }
      // Those that have waited as long fail too, or the last of a queue would wait out a lock once for each batch.
      for (const write of [...batch, ...this.#waiting.splice(0, isDown ? behind : 0)]) write.reject(error)
      report(false)
    }
  }

  async #begin(batch: QueuedWrite[]): Promise<boolean> {
    const all = batch.concat(this.#waiting)
    if (all.every(({ onDeferred }) => onDeferred)) return this.#connection.tryBegin()
    // A write that may not be deferred makes the others wait for the lock, so their callers go on now.
    for (const write of all) write.onDeferred?.()
    await this.#connection.begin()
    return true
  }

  async #defer(batch: QueuedWrite[]): Promise<void> {
    const nowMs = performance.now()
    const isLastTry = nowMs - this.#closedAtMs >= deferredWriteLimits.closingWaitMs
    for (const write of batch.toReversed()) {
      write.onDeferred?.()
      if (isLastTry || nowMs - write.queuedAtMs >= (write.maxWaitMs ?? deferredWriteLimits.maxWaitMs))
        write.reject(new A2AError('store_unavailable', 'another process holds the write lock'))
      else this.#waiting.unshift(write)
    }
    await sleep(deferredWriteLimits.retryMs)
  }
}
