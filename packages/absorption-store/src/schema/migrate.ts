import { A2AError } from '@a2a/core'
import { selectValue } from '../sql/rows.ts'
import type { Sql } from '../sql/sql.ts'

/** A migration is a list of statements. Its number is its place among the migrations, from 1. */
export type Migration = readonly string[]

/** @throws A2AError `store_too_new` if the store has had a migration that this release does not know. */
export async function pendingMigrations(sql: Sql, migrations: readonly Migration[]): Promise<Migration[]> {
  const version = (await selectValue<number>(sql, 'SELECT max(version) FROM migrations')) ?? 0
  refuseNewer(version, migrations)
  return migrations.slice(version)
}

/** Counts the migrations that the store has had. @throws A2AError `store_too_new` */
export const formatOf = async (sql: Sql, migrations: readonly Migration[]): Promise<number> =>
  migrations.length - (await pendingMigrations(sql, migrations)).length

/** @throws A2AError `store_too_new` */
export function refuseNewer(version: number, migrations: readonly Migration[]): void {
  if (version > migrations.length) {
    throw new A2AError(
      'store_too_new',
      `the store has format ${version}, and this release reads up to ${migrations.length}: upgrade a2a`,
    )
  }
}

/** Call it inside a write, so that processes that start together take turns and a failure leaves no trace. */
export async function migrate(sql: Sql, migrations: readonly Migration[]): Promise<void> {
  await sql.run('CREATE TABLE IF NOT EXISTS migrations (version INTEGER PRIMARY KEY)')
  const pending = await pendingMigrations(sql, migrations)
  let version = migrations.length - pending.length
  for (const statements of pending) {
    for (const statement of statements) await sql.run(statement)
    await sql.run('INSERT INTO migrations (version) VALUES (?)', ++version)
  }
}
