import type { Migration } from '../schema/migrate.ts'
import { createDatabase, type Database } from '../sql/database.ts'
import { isWriteFault } from './connection.ts'
import { hasTable, refuseNewerFormatInWal } from './read-only.ts'
import { SqliteReader } from './reader.ts'
import { SqliteWriter } from './writer.ts'

/** A store that exists opens even if it is locked or cannot be written. Its first write then upgrades it. */
export async function openSqliteDatabase(path: string, migrations: readonly Migration[]): Promise<Database> {
  refuseNewerFormatInWal(path, migrations)
  // Reads have a connection of their own, so that they never see a batch that may yet fail.
  const reader = new SqliteReader(path, migrations)
  const writer = new SqliteWriter(path, migrations)
  const database = createDatabase(reader, writer, async () => {
    reader.close()
    writer.close()
  })

  try {
    await writer.open().catch(async (error: unknown) => {
      if (!isWriteFault(error) || !(await hasTable(reader, 'migrations').catch(() => false))) throw error
    })
    // This connects the reader, so that a store which cannot be read is refused here.
    await hasTable(reader, 'migrations')
    return database
  } catch (error) {
    await database.close()
    throw error
  }
}
