import type { Table } from '../backend/copy-endpoint.ts'
import { migrationsFor } from '../schema/migrations.ts'
import { sqliteDialect } from '../sqlite/dialect.ts'
import { tablesCreatedBy } from '../sqlite/schema-model.ts'

/** Lists every table but the postings, each after the tables that it refers to. */
export async function schemaTables(format?: number): Promise<Table[]> {
  const tables = await tablesCreatedBy(migrationsFor(sqliteDialect).slice(0, format))
  return [...tables].map(([name, columns]) => {
    const key = columns.filter(({ pk }) => pk > 0).sort((a, b) => a.pk - b.pk)
    return { name, columns: columns.map((column) => column.name), key: key.map((column) => column.name) }
  })
}
