import { selectValue, upsertRow } from '../sql/rows.ts'
import type { Sql } from '../sql/sql.ts'

export type AuthorKeyTable = ReturnType<typeof authorKeyTable>
export type AuthorKeyReader = Pick<AuthorKeyTable, 'get'>

/** Keeps the longest key chain that an author's statements have carried, whether or not that author is a peer. */
export const authorKeyTable = (sql: Sql) => ({
  get: (fingerprint: string) =>
    selectValue(sql, 'SELECT keys FROM author_keys WHERE fingerprint = ?', fingerprint),
  put: (fingerprint: string, keys: string) => upsertRow(sql, 'author_keys', { fingerprint }, { keys }),
})
