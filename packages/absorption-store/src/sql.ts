import { createHash } from 'node:crypto'

export type SqlValue = string | number | null

/**
 * The little that the tables need of a database, with `?` for parameters.
 * Their queries keep to what SQLite and PostgreSQL both understand.
 */
export type Sql = {
  all<Row>(query: string, ...parameters: SqlValue[]): Promise<Row[]>
  get<Row>(query: string, ...parameters: SqlValue[]): Promise<Row | undefined>
  /** Resolves to the number of rows changed. */
  run(query: string, ...parameters: SqlValue[]): Promise<number>
}

export type Database = {
  /** Sees committed data only. */
  reader: Sql
  /** Runs `work` atomically, after every earlier write of any process, and resolves once it is durable. */
  write<T>(work: (sql: Sql) => Promise<T>): Promise<T>
  close(): Promise<void>
}

type Condition = readonly [clause: string, value: SqlValue | undefined]

/** A WHERE clause of those conditions whose value is given, each with one `?`. */
export function where(...conditions: Condition[]): { clause: string; values: SqlValue[] } {
  const given = conditions.flatMap(([clause, value]) => (value === undefined ? [] : [{ clause, value }]))
  return {
    clause: given.length === 0 ? '' : `WHERE ${given.map(({ clause }) => clause).join(' AND ')}`,
    values: given.map(({ value }) => value),
  }
}

export const isoTime = (ms: number): string => new Date(ms).toISOString()

/** A key of 128 bits for text that a peer chose, which may be a megabyte long. */
export function fixedSizeKey(...parts: string[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest().toString('base64url', 0, 16)
}
