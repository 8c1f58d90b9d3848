/** All that the schema and the shared queries say differently to each database. */
export type Dialect = {
  /** Compared and ordered by its UTF-8 bytes. */
  text: string
  /** Of 64 bits. */
  integer: string
  /** A primary key that the database numbers in rising order, perhaps with gaps. */
  serial: string
  /** A `serial` that does not give a deleted row's number again. */
  unrepeatedSerial: string
  /** What follows a table's columns. */
  table: string
  /** The same for a table of small rows that are found by their primary key. */
  keyedTable: string
  /** Ends a query that picks a row to claim. */
  skipLocked: string
  /** The statements that make the index from terms to `search_documents`. */
  postings: readonly string[]
}
