import { dirname } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { A2AError, errorMessage } from '@a2a/core'
import { refuseNul, type SqlValue } from '../sql/sql.ts'
import type { WriteConnection } from '../sql/write-queue.ts'
import { isFull, isReadOnly } from './disk.ts'
import { type NativeDatabase, type NativeStatement, openNative } from './driver.ts'

// These are primary result codes. See https://sqlite.org/rescode.html
const busy = 5
const ioError = 10
const transientFaults = new Set([busy, 6, 7, ioError, 13, 15])
const unusableFile = new Set([3, 8, 11, 14, 26])
/** This is an extended result code. The only triggers are those that stop writes to a store which has moved. */
const refusedByTrigger = 1811
/** A full disk or a read-only mount shows as one of these codes: read-only, I/O error, full, or cannot open. */
const writeFaults = new Set([8, ioError, 13, 14])

/** This connection waits for other processes' locks without blocking the event loop. */
export class SqliteConnection implements WriteConnection {
  readonly #path: string
  readonly #maxLockWaitMs: number
  readonly #native: NativeDatabase
  readonly #statements = new Map<string, NativeStatement>()

  constructor(path: string, { uri = path, maxLockWaitMs = 30_000 } = {}) {
    this.#path = path
    this.#maxLockWaitMs = maxLockWaitMs
    try {
      this.#native = openNative(uri)
    } catch (cause) {
      throw new A2AError('store_unusable', `cannot open ${path}: ${errorMessage(cause)}`, { cause })
    }
  }

  all<Row>(query: string, ...parameters: SqlValue[]): Promise<Row[]> {
    return this.#attempt(() => this.#prepare(query, parameters).all(...parameters) as Row[])
  }

  get<Row>(query: string, ...parameters: SqlValue[]): Promise<Row | undefined> {
    return this.#attempt(() => this.#prepare(query, parameters).get(...parameters) as Row | undefined)
  }

  run(query: string, ...parameters: SqlValue[]): Promise<number> {
    return this.#attempt(() => Number(this.#prepare(query, parameters).run(...parameters).changes))
  }

  /** SQLite answers at once, so there is nothing to run ahead of. */
  readonly runAhead = this.run

  async begin(): Promise<void> {
    await this.run('BEGIN IMMEDIATE')
  }

  async tryBegin(): Promise<boolean> {
    try {
      this.#prepare('BEGIN IMMEDIATE', []).run()
      return true
    } catch (error) {
      if (resultCode(error) === busy) return false
      throw this.#toStoreError(error)
    }
  }

  close(): void {
    this.#statements.clear()
    this.#native.close()
  }

  #prepare(query: string, parameters: SqlValue[]): NativeStatement {
    refuseNul(parameters)
    let statement = this.#statements.get(query)
    if (statement === undefined) {
      statement = this.#native.prepare(query)
      this.#statements.set(query, statement)
    }
    return statement
  }

  async #attempt<T>(action: () => T): Promise<T> {
    for (let waitedMs = 0; ; ) {
      try {
        return action()
      } catch (error) {
        if (resultCode(error) !== busy || waitedMs >= this.#maxLockWaitMs) throw this.#toStoreError(error)
      }
      // SQLite keeps no queue, so the pause is short and random. A writer that waited longer would starve.
      const pauseMs = 1 + Math.random() * 4
      await sleep(pauseMs)
      waitedMs += pauseMs
    }
  }

  #toStoreError(cause: unknown): unknown {
    const code = resultCode(cause)
    const cannotWrite = (kind: string, why: string) =>
      new A2AError(kind, `cannot write ${this.#path}: ${why}`, { cause })
    // SQLite's own words for these two are "disk I/O error" and "unable to open database file".
    if (writeFaults.has(code) && isReadOnly(dirname(this.#path)))
      return cannotWrite('store_unusable', 'its folder is read-only')
    if (writeFaults.has(code) && isFull(dirname(this.#path)))
      return cannotWrite('store_unavailable', 'the disk is full')
    const hint = code === ioError ? '; check the disk, and any quota or limit on file size' : ''
    const message = `cannot use ${this.#path}: ${errorMessage(cause)}${hint}`
    const hasMoved = (cause as { errcode?: number }).errcode === refusedByTrigger
    if (transientFaults.has(code) || hasMoved) return new A2AError('store_unavailable', message, { cause })
    return unusableFile.has(code) ? new A2AError('store_unusable', message, { cause }) : cause
  }
}

/** Says whether a connection's error may only mean that the store's files cannot be written. */
export const isWriteFault = (error: unknown): boolean =>
  error instanceof A2AError && writeFaults.has(resultCode(error.cause))

export function resultCode(error: unknown): number {
  return error instanceof Error && 'errcode' in error ? Number(error.errcode) & 0xff : 0
}

/** Says whether a connection's error means that another connection held a lock for too long. */
export const isBusy = (error: unknown): boolean =>
  error instanceof A2AError && resultCode(error.cause) === busy
