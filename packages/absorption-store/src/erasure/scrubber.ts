import { randomUUID } from 'node:crypto'
import type { Database } from '../sql/database.ts'
import { selectColumn } from '../sql/rows.ts'
import type { Sql } from '../sql/sql.ts'

/** A file cleaner removes the copies of deleted text that a database's files still hold. */
export type FileCleaner = {
  /** Writes the file afresh from its rows. */
  rewrite(): Promise<void>
  /** Empties the write-ahead log. It returns false if another process is reading that log. */
  emptyLog(): Promise<boolean>
}

/** Rewrites for peers' erasures may take a tenth of the time, after a burst of one second, so they cannot keep a store busy. */
const pace = { factor: 10, burstMs: 1000 }

/** The request is committed with the erasure, so the file is still scrubbed after a crash. */
export async function requestScrub(sql: Sql): Promise<void> {
  await sql.run('INSERT INTO scrub_requests (id) VALUES (?)', randomUUID())
}

export class Scrubber {
  readonly #database: Database
  readonly #files: FileCleaner | undefined
  #latest: Promise<unknown> = Promise.resolve()
  #pausedUntilMs = Number.NEGATIVE_INFINITY

  constructor(database: Database, files: FileCleaner | undefined) {
    this.#database = database
    this.#files = files
  }

  /** Calls take turns, so erasures that were committed together cost one rewrite. */
  scrub({ mayWait = false } = {}): Promise<boolean> {
    const run = this.#latest.then(() => this.#run(mayWait))
    this.#latest = run.catch(() => {})
    return run
  }

  async #run(mayWait: boolean): Promise<boolean> {
    const startMs = performance.now()
    if (mayWait && startMs < this.#pausedUntilMs) return false
    const due = await selectColumn(this.#database.reader, 'SELECT id FROM scrub_requests')
    if (mayWait && due.length === 0) return true
    if (due.length > 0) {
      await this.#files?.rewrite().finally(() => this.#charge(startMs))
      await this.#database.write(async (sql) => {
        for (const id of due) await sql.run('DELETE FROM scrub_requests WHERE id = ?', id)
      })
    }
    return this.#files?.emptyLog() ?? true
  }

  #charge(startMs: number): void {
    const earliestMs = startMs - pace.burstMs * pace.factor
    this.#pausedUntilMs =
      Math.max(this.#pausedUntilMs, earliestMs) + (performance.now() - startMs) * pace.factor
  }
}
