import { reasonCodeOfFormat1 } from '../schema/format-2.ts'
import type { Migration } from '../schema/migrate.ts'
import type { Sql } from '../sql/sql.ts'
import { columnsOf, tablesCreatedBy } from './schema-model.ts'

/** A migration fills each of these columns with the given expression. */
const backfills: Record<string, string> = {
  'lessons.reason_code': reasonCodeOfFormat1,
  'epochs.has_lost_records': 'is_closed',
  'retractions.signed_statement': 'statement',
}

/**
 * Lets one connection query a store that has not been migrated yet, through views in memory. A table that the store
 * lacks is empty, and a column that it lacks has its backfill or its default. No other change to rows is shown.
 */
export async function addCompatibilityViews(sql: Sql, migrations: readonly Migration[]): Promise<void> {
  for (const [table, wanted] of await tablesCreatedBy(migrations)) {
    const present = new Set((await columnsOf(sql, table)).map(({ name }) => name))
    if (wanted.every(({ name }) => present.has(name))) continue
    const columns = wanted.map(({ name, dflt_value }) =>
      present.has(name)
        ? `"${name}"`
        : `${backfills[`${table}.${name}`] ?? dflt_value ?? 'NULL'} AS "${name}"`,
    )
    const rows = present.size > 0 ? `FROM main.${table}` : 'WHERE FALSE'
    await sql.run(`CREATE TEMP VIEW ${table} AS SELECT ${columns.join()} ${rows}`)
  }
}
