import { setImmediate as nextTurn } from 'node:timers/promises'
import { isA2AError } from '@a2a/core'
import type { Batch, CommitReport, Sql, WriteOptions } from './sql.ts'

/** Bounds how long one commit holds the write lock. */
const maxBatchSize = 256

export type WriteConnection = Sql & {
  /** Opens a transaction that excludes every other writer. */
  begin(): Promise<void>
}

type Unit = {
  /** Does the work, and returns how to announce its success once that is durable. */
  run(batch: Batch): Promise<() => void>
  fail(error: unknown): void
  isRepeatable: boolean
}

/** Writes that arrive together share one commit, and so one sync. Each still succeeds or fails alone. */
export class GroupCommit {
  readonly #connection: WriteConnection
  readonly #waiting: Unit[] = []
  #draining: Promise<void> | undefined
  onCommit: ((report: CommitReport) => void) | undefined

  constructor(connection: WriteConnection) {
    this.#connection = connection
  }

  write<T>(work: (batch: Batch) => Promise<T>, { isRepeatable = false }: WriteOptions = {}): Promise<T> {
    return new Promise((resolve, reject) => {
      const run = async (batch: Batch) => {
        const value = await work(batch)
        return () => resolve(value)
      }
      this.#waiting.push({ run, fail: reject, isRepeatable })
      this.#draining ??= this.#drain()
    })
  }

  async idle(): Promise<void> {
    await this.#draining
  }

  async #drain(): Promise<void> {
    while (this.#waiting.length > 0) {
      // Lets every request that is ready to be read join this batch.
      await nextTurn()
      const [units, startedAt] = [this.#waiting.splice(0, maxBatchSize), process.uptime()]
      const isCommitted = await this.#commit(units)
      this.onCommit?.({ writes: units.length, seconds: process.uptime() - startedAt, isCommitted })
    }
    this.#draining = undefined
  }

  /** A savepoint for each write costs as much as the write. It is needed only if one fails and others must not. */
  async #commit(units: Unit[]): Promise<boolean> {
    const behind = this.#waiting.length
    const isAllOrNothing = units.length === 1 || units.every(({ isRepeatable }) => isRepeatable)
    let hasWriteFailed = false
    const runBare = (unit: Unit, batch: Batch) =>
      unit.run(batch).catch((error: unknown) => {
        hasWriteFailed = true
        throw error
      })
    const runAlone = (unit: Unit, batch: Batch) => this.#runAlone(unit, batch)

    return this.#attempt(units, isAllOrNothing ? runBare : runAlone)
      .catch((error: unknown) =>
        hasWriteFailed && units.length > 1 ? this.#attempt(units, runAlone) : Promise.reject(error),
      )
      .then(
        () => true,
        (error: unknown) => {
          // Those that have waited as long fail too, or the last of a queue would wait out a lock once for each batch.
          const isDown = isA2AError(error, 'store_unavailable')
          for (const unit of [...units, ...this.#waiting.splice(0, isDown ? behind : 0)]) unit.fail(error)
          return false
        },
      )
  }

  async #attempt(units: Unit[], run: (unit: Unit, batch: Batch) => Promise<() => void>): Promise<void> {
    const finishes: (() => Promise<void>)[] = []
    const batch: Batch = { sql: this.#connection, beforeCommit: (finish) => finishes.push(finish) }
    try {
      await this.#connection.begin()
      const announcements = []
      for (const unit of units) announcements.push(await run(unit, batch))
      // Last first, so that what was registered earliest, and is slowest, has had the longest to get ready.
      for (const finish of finishes.reverse()) await finish()
      await this.#connection.run('COMMIT')
      for (const announce of announcements) announce()
    } catch (error) {
      // The database may have rolled back already, in which case this fails and nothing is left to undo.
      await this.#connection.run('ROLLBACK').catch(() => {})
      throw error
    }
  }

  async #runAlone(unit: Unit, batch: Batch): Promise<() => void> {
    await this.#connection.run('SAVEPOINT unit')
    const announce = await unit.run(batch).catch(async (error: unknown) => {
      // A full disk ends the whole transaction. The batch then fails with that cause, not with the lost savepoint.
      await this.#connection.run('ROLLBACK TO SAVEPOINT unit').catch(() => Promise.reject(error))
      return () => unit.fail(error)
    })
    await this.#connection.run('RELEASE SAVEPOINT unit')
    return announce
  }
}
