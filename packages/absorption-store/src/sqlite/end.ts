import { existsSync } from 'node:fs'
import { dirname } from 'node:path'
import { A2AError } from '@a2a/core'
import type { Access, End } from '../copy/end.ts'
import type { Table } from '../copy/tables.ts'
import { keyFileIn } from '../key-file.ts'
import { readStoredKey } from '../keyring.ts'
import { migrate, pendingMigrations } from '../migrate.ts'
import { migrationsIn } from '../schema/migrations.ts'
import type { Sql } from '../sql.ts'
import { SqliteConnection } from './connection.ts'
import { sqliteDialect } from './dialect.ts'
import { sqlitePostings } from './postings.ts'
import { refuseNewerLog } from './read-only.ts'

export async function openSqliteEnd(path: string, access: Access): Promise<End> {
  if (!existsSync(path)) throw new A2AError('store_unusable', `cannot use ${path}: there is no such file`)
  refuseNewerLog(path, migrationsIn(sqliteDialect))
  const sql = new SqliteConnection(path)
  async function close(): Promise<void> {
    // One driver's close leaves the transaction open, with its lock, until the statements are garbage collected.
    await sql.run('ROLLBACK').catch(() => {})
    sql.close()
  }
  try {
    await (access === 'snapshot' ? beginSnapshot(sql, path) : beginLocked(sql))
  } catch (error) {
    await close()
    throw error
  }

  return {
    label: path,
    sql,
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

/** Binds the processes that have the store open already, and costs a store in use nothing. */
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
  if ((await pendingMigrations(sql, migrationsIn(sqliteDialect))).length > 0)
    throw new A2AError(
      'store_unusable',
      `${path} has an older format; as a home's store.db, any command upgrades it`,
    )
}

async function beginLocked(sql: SqliteConnection): Promise<void> {
  await sql.run('PRAGMA synchronous = FULL')
  await sql.run('PRAGMA foreign_keys = ON')
  await sql.begin()
  await migrate(sql, migrationsIn(sqliteDialect))
}
