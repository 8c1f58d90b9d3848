import { existsSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
import { type Migration, refuseNewer } from '../schema/migrate.ts'
import type { Sql } from '../sql/sql.ts'
import { SqliteConnection } from './connection.ts'
import { withNativeDatabase } from './driver.ts'

/** The write-ahead log exists while a process has the store open, and after one has crashed. */
export const hasWriteAheadLog = (path: string): boolean => existsSync(`${path}-wal`)

/**
 * Opens a connection that leaves the store's files as they are. A normal one folds the write-ahead log in if it closes
 * last, and even a read-only one would create that log. See https://sqlite.org/wal.html#read_only_databases
 */
export const openReadOnly = (path: string): SqliteConnection =>
  new SqliteConnection(path, {
    uri: `${pathToFileURL(path)}?${hasWriteAheadLog(path) ? 'mode=ro' : 'immutable=1'}`,
  })

export const hasTable = async (sql: Sql, name: string): Promise<boolean> =>
  (await sql.get('SELECT 1 FROM sqlite_schema WHERE name = ?', name)) !== undefined

/** Call it before opening to write, or what a newer release left in a crash would be folded in. @throws A2AError `store_too_new` */
export function refuseNewerFormatInWal(path: string, migrations: readonly Migration[]): void {
  if (!hasWriteAheadLog(path)) return
  let version = 0
  try {
    withNativeDatabase(`${pathToFileURL(path)}?mode=ro`, (native) => {
      native.function('note', (latest: number | null) => {
        version = Number(latest)
        return null
      })
      native.exec('SELECT note(max(version)) FROM migrations')
    })
  } catch {
    // It is new, busy or damaged, all of which the opening that follows deals with.
  }
  refuseNewer(version, migrations)
}
