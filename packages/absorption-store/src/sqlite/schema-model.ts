import type { Migration } from '../schema/migrate.ts'
import { selectColumn } from '../sql/rows.ts'
import type { Sql } from '../sql/sql.ts'
import { SqliteConnection } from './connection.ts'

/** `pk` is the column's place in the primary key, from 1, or else 0. */
type Column = { name: string; dflt_value: string | null; pk: number }

export const columnsOf = (sql: Sql, table: string): Promise<Column[]> =>
  sql.all('SELECT name, dflt_value, pk FROM pragma_table_info(?) ORDER BY cid', table)

/**
 * Maps the tables that `migrations` create to their columns, in the order of their creation. They are read from a
 * scratch store, so that no list can fall behind the schema and no name in a query comes from a file.
 */
export async function tablesCreatedBy(migrations: readonly Migration[]): Promise<Map<string, Column[]>> {
  const model = new SqliteConnection(':memory:')
  try {
    for (const statement of migrations.flat()) await model.run(statement)
    const query = `SELECT name FROM sqlite_schema
      WHERE type = 'table' AND name NOT GLOB 'sqlite_*' AND name NOT GLOB 'search_postings*' ORDER BY rowid`
    const tables = new Map<string, Column[]>()
    for (const name of await selectColumn(model, query)) tables.set(name, await columnsOf(model, name))
    return tables
  } finally {
    model.close()
  }
}
