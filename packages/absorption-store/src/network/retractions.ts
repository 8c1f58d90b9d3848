import type { Sql } from '../sql.ts'

export type RetractionReader = {
  /** The author's signed statement. It may be here before the lesson is. */
  get(author: string, packetId: string): Promise<string | undefined>
}

export type RetractionTable = RetractionReader & {
  /** It replaces an earlier statement. */
  add(author: string, packetId: string, statement: string): Promise<void>
}

export function retractionTable(sql: Sql): RetractionTable {
  return {
    async get(author, packetId) {
      const query = 'SELECT statement FROM retractions WHERE packet_id = ? AND author = ?'
      return (await sql.get<{ statement: string }>(query, packetId, author))?.statement
    },

    async add(author, packetId, statement) {
      const query = `INSERT INTO retractions (packet_id, author, statement) VALUES (?, ?, ?)
        ON CONFLICT (packet_id, author) DO UPDATE SET statement = excluded.statement`
      await sql.run(query, packetId, author, statement)
    },
  }
}
