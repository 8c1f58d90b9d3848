import { existsSync } from 'node:fs'
import { dirname } from 'node:path'
import { A2AError } from '@a2a/core'
import type { Table } from '../backend/copy-endpoint.ts'
import {
  type AccessMode,
  type CopyEndpoint,
  exclusiveWaitMs,
  storeOpenError,
} from '../backend/copy-endpoint.ts'
import { keyFileIn } from '../keys/key-file.ts'
import { readStoredKey } from '../keys/keyring.ts'
import { formatOf, migrate } from '../schema/migrate.ts'
import { migrationsFor } from '../schema/migrations.ts'
import type { Sql } from '../sql/sql.ts'
import { isBusy, SqliteConnection } from './connection.ts'
import { sqliteDialect } from './dialect.ts'
import { sqlitePostings } from './postings.ts'
import { refuseNewerFormatInWal } from './read-only.ts'

const migrations = migrationsFor(sqliteDialect)

const anyRead = 'SELECT count(*) FROM sqlite_schema'

/** Unless `access` is `snapshot`, the store is migrated up to `format`, which defaults to the current one. */
export async function openSqliteEndpoint(
  path: string,
  access: AccessMode,
  format?: number,
): Promise<CopyEndpoint> {
  if (!existsSync(path)) throw new A2AError('store_unusable', `cannot use ${path}: there is no such file`)
  refuseNewerFormatInWal(path, migrations)
  const sql = new SqliteConnection(path, access === 'exclusive' ? { maxLockWaitMs: exclusiveWaitMs } : {})
  async function close(): Promise<void> {
    // The driver's close keeps the transaction and the locks until the statements are garbage collected.
    const release = access === 'exclusive' ? ['PRAGMA locking_mode = NORMAL', anyRead] : []
    for (const statement of ['ROLLBACK', ...release]) await sql.get(statement).catch(() => {})
    sql.close()
  }

  let held: number
  try {
    if (access === 'snapshot') await beginSnapshot(sql, path)
    else {
      await sql.run('PRAGMA synchronous = FULL')
      await sql.run('PRAGMA foreign_keys = ON')
      await (access === 'exclusive' ? beginExclusive(sql, path) : sql.begin())
      await migrate(sql, migrations.slice(0, format))
    }
    held = await formatOf(sql, migrations)
  } catch (error) {
    await close()
    throw error
  }

  return {
    label: path,
    sql,
    format: held,
    key: async () => (await readStoredKey(sql)) ?? keyFileIn(dirname(path)).existing(),

    async serials() {
      const rows = await sql.all<{ name: string; seq: number }>('SELECT name, seq FROM sqlite_sequence')
      return new Map(rows.map(({ name, seq }) => [name, seq]))
    },

    async clear(tables) {
      for (const { name } of tables.toReversed()) {
        for (const verb of changes) await sql.run(`DROP TRIGGER IF EXISTS no_${verb}_of_${name}`)
        await sql.run(`DELETE FROM ${name}`)
      }
    },

    async complete(_, serials) {
      for (const [name, last] of serials) {
        await sql.run('DELETE FROM sqlite_sequence WHERE name = ?', name)
        await sql.run(
          `INSERT INTO sqlite_sequence SELECT name, CAST(? AS INTEGER) FROM sqlite_schema
           WHERE name = ? AND sql LIKE '%AUTOINCREMENT%'`,
          last,
          name,
        )
      }
      for (const statement of sqlitePostings.rebuild) await sql.run(statement)
    },

    commit: async () => void (await sql.run('COMMIT')),
    close,
  }
}

const changes = ['insert', 'update', 'delete']

/** Adds triggers that refuse every write. They also stop processes that have the store open, and cost a live store nothing. */
export async function refuseWrites(sql: Sql, tables: Table[]): Promise<void> {
  for (const { name } of tables) {
    for (const verb of changes) {
      await sql.run(`CREATE TRIGGER IF NOT EXISTS no_${verb}_of_${name} BEFORE ${verb} ON ${name}
        BEGIN SELECT raise(ABORT, 'the store has moved to PostgreSQL'); END`)
    }
  }
}

async function beginSnapshot(sql: Sql, path: string): Promise<void> {
  await sql.run('PRAGMA query_only = ON')
  await sql.run('BEGIN')
  if (!(await sql.get("SELECT 1 FROM sqlite_schema WHERE name = 'own_key'")))
    throw new A2AError('store_unusable', `${path} holds no store`)
}

/** Each connection to a database with a write-ahead log holds a shared lock until it closes, even while it is idle. */
async function beginExclusive(sql: SqliteConnection, path: string): Promise<void> {
  // Unless it has read before, a connection cannot leave this mode again.
  await sql.get(anyRead)
  await sql.get('PRAGMA locking_mode = EXCLUSIVE')
  await sql.begin().catch((cause: unknown) => {
    throw isBusy(cause) ? storeOpenError(path, cause) : cause
  })
}
