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

/** Calls take turns, so erasures that were committed together cost one rewrite. */
export function createScrubber(database: Database, files: FileCleaner | undefined) {
  let latest: Promise<unknown> = Promise.resolve()
  let pausedUntilMs = Number.NEGATIVE_INFINITY

  async function scrub(mayWait: boolean): Promise<boolean> {
    const startMs = performance.now()
    if (mayWait && startMs < pausedUntilMs) return false
    const due = await selectColumn(database.reader, 'SELECT id FROM scrub_requests')
    if (mayWait && due.length === 0) return true
    if (due.length > 0) {
      await files?.rewrite().finally(() => charge(startMs))
      await database.write(async (sql) => {
        for (const id of due) await sql.run('DELETE FROM scrub_requests WHERE id = ?', id)
      })
    }
    return files?.emptyLog() ?? true
  }

  function charge(startMs: number): void {
    const earliestMs = startMs - pace.burstMs * pace.factor
    pausedUntilMs = Math.max(pausedUntilMs, earliestMs) + (performance.now() - startMs) * pace.factor
  }

  return ({ mayWait = false } = {}): Promise<boolean> => {
    const run = latest.then(() => scrub(mayWait))
    latest = run.catch(() => {})
    return run
  }
}
