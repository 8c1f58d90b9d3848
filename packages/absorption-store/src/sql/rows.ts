import { placeholders, type Sql, type SqlValue } from './sql.ts'

/** A row maps column names, which come only from the source, to values. `undefined` is stored as NULL. */
type Row = Record<string, SqlValue | undefined>

/** Returns the values of a query that selects one column. */
export async function selectColumn<Value = string>(
  sql: Sql,
  query: string,
  ...values: SqlValue[]
): Promise<Value[]> {
  const rows = await sql.all<Record<string, Value>>(query, ...values)
  return rows.flatMap((row) => Object.values(row))
}

export async function selectValue<Value = string>(
  sql: Sql,
  query: string,
  ...values: SqlValue[]
): Promise<Value | undefined> {
  return (await selectColumn<Value>(sql, query, ...values))[0]
}

/** Returns the parsed values of a query that selects one column of JSON text. */
export async function selectJson<Value>(sql: Sql, query: string, ...values: SqlValue[]): Promise<Value[]> {
  return (await selectColumn(sql, query, ...values)).map((text) => JSON.parse(text))
}

/** Returns false if `onConflict` left the table as it was. */
export async function insertRow(sql: Sql, table: string, row: Row, onConflict = ''): Promise<boolean> {
  const values = Object.values(row).map((value) => value ?? null)
  const query = `INSERT INTO ${table} (${Object.keys(row).join()}) VALUES (${placeholders(values)}) ${onConflict}`
  return (await sql.run(query, ...values)) > 0
}

/** Builds the clause that makes an insert overwrite `columns` in the row that has the same `key`. */
export const overwriteOnConflict = (key: string[], columns: string[]): string =>
  `ON CONFLICT (${key.join()}) DO UPDATE SET ${columns.map((column) => `${column} = excluded.${column}`).join()}`

export async function upsertRow(sql: Sql, table: string, key: Row, rest: Row): Promise<void> {
  await insertRow(sql, table, { ...key, ...rest }, overwriteOnConflict(Object.keys(key), Object.keys(rest)))
}
