import { accessSync, constants, existsSync, statSync } from 'node:fs'
import { dirname } from 'node:path'
import { errorMessage } from '@a2a/core'
import { readCopyState, refuseMoved } from '../backend/copy-state.ts'
import { type Inspector, maxLockHoldMs } from '../backend/inspector.ts'
import { keyFileIn } from '../keys/key-file.ts'
import { readStoredKey } from '../keys/keyring.ts'
import { pendingMigrations } from '../schema/migrate.ts'
import { migrationsFor } from '../schema/migrations.ts'
import type { Sql } from '../sql/sql.ts'
import { isWriteFault, SqliteConnection } from './connection.ts'
import { sqliteDialect } from './dialect.ts'
import { withNativeDatabase } from './driver.ts'
import { openFallback } from './read-fallback.ts'
import { hasTable, hasWriteAheadLog, openReadOnly } from './read-only.ts'

export async function openSqliteInspector(path: string): Promise<Inspector> {
  const exists = existsSync(path)
  const isShared = hasWriteAheadLog(path)
  const changedAtMs = () => statSync(path, { throwIfNoEntry: false })?.mtimeMs
  const openedAsOfMs = changedAtMs()
  const sql = await connect(path)
  const format = await formatOf(sql, path).catch((error: unknown) => {
    sql.close()
    throw error
  })

  return {
    label: path,
    format,
    sql,
    key: async () => (await readStoredKey(sql)) ?? keyFileIn(dirname(path)).existing(),

    async whyUnwritable() {
      try {
        for (const file of [dirname(path), path, `${path}-wal`, `${path}-shm`])
          if (existsSync(file)) accessSync(file, constants.R_OK | constants.W_OK)
        if (exists && isShared) takeLock(path)
        return undefined
      } catch (error) {
        return errorMessage(error)
      }
    },

    async damage() {
      const rows = await sql.all<{ integrity_check: string }>('PRAGMA integrity_check(5)')
      const orphan = await sql.get<{ table: string }>('PRAGMA foreign_key_check')
      const faults = rows.map((row) => row.integrity_check).filter((text) => text !== 'ok')
      if (orphan) faults.push(`a row of ${orphan.table} refers to one that is missing`)
      // A store that nobody had open is read with no lock.
      return faults.length > 0 && !isShared && changedAtMs() !== openedAsOfMs
        ? ['it was written while it was checked, so check again']
        : faults
    },

    clockMs: async () => undefined,
    close: async () => sql.close(),
  }
}

async function connect(path: string): Promise<SqliteConnection> {
  const connection = existsSync(path) ? openReadOnly(path) : new SqliteConnection(':memory:')
  try {
    await hasTable(connection, 'migrations')
    return connection
  } catch (error) {
    connection.close()
    if (isWriteFault(error)) return (await openFallback(path)).connection
    throw error
  }
}

async function formatOf(sql: Sql, path: string): Promise<Inspector['format']> {
  if (!(await hasTable(sql, 'migrations'))) return 'nothing'
  if ((await pendingMigrations(sql, migrationsFor(sqliteDialect))).length > 0) return 'older'
  refuseMoved(path, await readCopyState(sql))
  return 'current'
}

/** The read-only connection outlives this one, which therefore folds nothing in when it closes. */
const takeLock = (path: string): void =>
  withNativeDatabase(path, (native) =>
    native.exec(`PRAGMA busy_timeout = ${maxLockHoldMs}; BEGIN IMMEDIATE; ROLLBACK`),
  )
