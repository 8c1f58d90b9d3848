import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Batch, Sql } from './sql.ts'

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
}

/** Writes that arrive together share one commit, and so one sync. Each still succeeds or fails alone. */
export class GroupCommit {
  readonly #connection: WriteConnection
  readonly #waiting: Unit[] = []
  #draining: Promise<void> | undefined

  constructor(connection: WriteConnection) {
    this.#connection = connection
  }

  write<T>(work: (batch: Batch) => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const run = async (batch: Batch) => {
        const value = await work(batch)
        return () => resolve(value)
      }
      this.#waiting.push({ run, fail: reject })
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
      await this.#commit(this.#waiting.splice(0, maxBatchSize))
    }
    this.#draining = undefined
  }

  async #commit(units: Unit[]): Promise<void> {
    const finishes: (() => Promise<void>)[] = []
    const batch: Batch = { sql: this.#connection, beforeCommit: (finish) => finishes.push(finish) }
    try {
      await this.#connection.begin()
      const announcements = []
      for (const unit of units) announcements.push(await this.#runAlone(unit, batch))
      for (const finish of finishes) await finish()
      await this.#connection.run('COMMIT')
      for (const announce of announcements) announce()
    } catch (error) {
      // The database may have rolled back already, in which case this fails and nothing is left to undo.
      await this.#connection.run('ROLLBACK').catch(() => {})
      for (const unit of units) unit.fail(error)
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
