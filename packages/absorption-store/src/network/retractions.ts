import type { Sql } from '../sql/sql.ts'

export type RetractionReader = {
  /** Returns the author's signed retraction, which may arrive before the lesson does. */
  get(author: string, packetId: string): Promise<string | undefined>
  /** Lists the retractions that ask for an erasure which an upgrade or a restore has left undone. */
  pendingErasures(): Promise<{ author: string; id: string }[]>
}

export type RetractionTable = RetractionReader & {
  /** Stores a retraction in place of any earlier one. */
  add(author: string, packetId: string, statement: string): Promise<void>
  settleErasure(author: string, packetId: string): Promise<void>
}

export function retractionTable(sql: Sql): RetractionTable {
  return {
    async get(author, packetId) {
      const query = 'SELECT statement FROM retractions WHERE packet_id = ? AND author = ?'
      return (await sql.get<{ statement: string }>(query, packetId, author))?.statement
    },

    pendingErasures: () => sql.all('SELECT author, packet_id AS id FROM pending_erasures'),

    async settleErasure(author, packetId) {
      await sql.run('DELETE FROM pending_erasures WHERE packet_id = ? AND author = ?', packetId, author)
    },
    async add(author, packetId, statement) {
      const query = `INSERT INTO retractions (packet_id, author, statement) VALUES (?, ?, ?)
        ON CONFLICT (packet_id, author) DO UPDATE SET statement = excluded.statement`
      await sql.run(query, packetId, author, statement)
    },
  }
}
