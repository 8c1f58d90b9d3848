import { selectValue, upsertRow } from '../sql/rows.ts'
import type { Sql } from '../sql/sql.ts'

export const retractionTable = (sql: Sql) => ({
  /** Returns the author's signed retraction, which may arrive before the lesson does. */
  get: (author: string, packetId: string) =>
    selectValue(
      sql,
      'SELECT signed_statement FROM retractions WHERE packet_id = ? AND author = ?',
      packetId,
      author,
    ),

  /** Stores a retraction in place of any earlier one. */
  add: (author: string, packetId: string, statement: string) =>
    upsertRow(sql, 'retractions', { packet_id: packetId, author }, { signed_statement: statement }),

  /** Lists the retractions that ask for an erasure which an upgrade or a restore has left undone. */
  pendingErasures: () =>
    sql.all<{ author: string; id: string }>('SELECT author, packet_id AS id FROM pending_erasures'),

  settleErasure: (author: string, packetId: string) =>
    sql.run('DELETE FROM pending_erasures WHERE packet_id = ? AND author = ?', packetId, author),
})
