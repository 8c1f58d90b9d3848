import { A2AError } from '@a2a/core'
import { pendingMigrations } from '../schema/migrate.ts'
import { migrationsFor } from '../schema/migrations.ts'
import type { Sql } from '../sql/sql.ts'
import type { DatabaseAddress } from './address.ts'
import { postgresDialect } from './dialect.ts'

export const migrations = migrationsFor(postgresDialect)

const oldestVersion = 13

type Facts = { encoding: string; version: number; has_migrations: boolean; has_key: boolean }

const has = (table: string) =>
  `EXISTS (SELECT FROM pg_tables WHERE schemaname = current_schema() AND tablename = '${table}')`

/**
 * Finds out which format the database holds. It only reads, so a database that is refused stays untouched.
 *
 * @throws A2AError `store_unusable` or `store_too_new`.
 */
export async function readFormat(
  sql: Sql,
  { label }: DatabaseAddress,
): Promise<'nothing' | 'older' | 'current'> {
  const { encoding, version, has_migrations, has_key } = (await sql.get<Facts>(
    `SELECT current_setting('server_encoding') AS encoding,
       current_setting('server_version_num')::integer / 10000 AS version,
       ${has('migrations')} AS has_migrations, ${has('own_key')} AS has_key`,
  )) as Facts
  const unusable = (why: string) => new A2AError('store_unusable', `cannot use ${label}: ${why}`)
  if (version < oldestVersion)
    throw unusable(`it is PostgreSQL ${version}, and a2a needs ${oldestVersion} or later`)
  if (encoding !== 'UTF8')
    throw unusable(`its encoding is ${encoding}; create the database with ENCODING 'UTF8'`)
  if (!has_migrations) return 'nothing'
  if (!has_key)
    throw unusable("it holds another program's tables; give a2a a database or a schema of its own")
  return (await pendingMigrations(sql, migrations)).length > 0 ? 'older' : 'current'
}
