import { databaseOn } from '../database.ts'
import { type Migration, migrate, pendingMigrations } from '../migrate.ts'
import type { Database } from '../sql.ts'
import { SqliteConnection } from './connection.ts'
import { hasTable, refuseNewerLog } from './read-only.ts'

export async function openSqliteDatabase(path: string, migrations: readonly Migration[]): Promise<Database> {
  refuseNewerLog(path, migrations)
  // Reads have a connection of their own, so that they never see a batch that may yet fail.
  const reader = new SqliteConnection(path)
  const writer = new SqliteConnection(path)
  const database = databaseOn(reader, writer, async () => {
    reader.close()
    writer.close()
  })

  try {
    // Asked first, so that a store of a newer release is refused before anything touches it.
    const isNew = !(await hasTable(reader, 'migrations'))
    const isCurrent = !isNew && (await pendingMigrations(reader, migrations)).length === 0
    await reader.run('PRAGMA query_only = ON')
    // Search reads each candidate's length, and those of a million lessons take 11 MB.
    await reader.run('PRAGMA cache_size = -24576')
    await writer.get('PRAGMA journal_mode = WAL')
    await writer.run('PRAGMA synchronous = FULL')
    await writer.run('PRAGMA foreign_keys = ON')
    // Always, since each change of a row leaves a copy in free space that no later purge would find.
    await writer.get('PRAGMA secure_delete = ON')
    await writer.run('PRAGMA temp_store = MEMORY')
    // A page that many commits change, such as an index's, is then copied out of the log less often.
    await writer.get('PRAGMA wal_autocheckpoint = 8192')
    await writer.run('PRAGMA cache_size = -32768')
    if (!isCurrent) {
      await database.write(({ sql }) => migrate(sql, migrations))
      // Makes the reader load the new schema. Node's own driver would give its first `SELECT *` the old columns.
      await hasTable(reader, 'migrations')
    }
    return database
  } catch (error) {
    await database.close()
    throw error
  }
}
