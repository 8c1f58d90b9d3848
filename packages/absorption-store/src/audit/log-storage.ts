import type { EpochSize, LogStorage, Subtree } from '@a2a/audit'
import { selectColumn, selectValue } from '../sql/rows.ts'
import { insertRows, type Sql } from '../sql/sql.ts'

type Write = (save: (sql: Sql) => Promise<void>) => Promise<void>

/**
 * Presents the events as a Merkle log. Epochs of an earlier identity are left out, since our keys cannot vouch for them.
 * Without `write`, the subtrees that are computed are not saved.
 */
export function logStorage(sql: Sql, issuer: () => string, write: Write = async () => {}): LogStorage {
  return {
    epochs: () =>
      sql.all<EpochSize>(
        `SELECT id AS epoch, coalesce(
           (SELECT min(first_seq) FROM epochs AS later WHERE later.first_seq > epochs.first_seq),
           (SELECT max(seq) + 1 FROM events)
         ) - first_seq AS size
         FROM epochs WHERE issuer = ? ORDER BY first_seq`,
        issuer(),
      ),

    async records(epoch, from, to) {
      const start = await selectValue<number>(sql, 'SELECT first_seq FROM epochs WHERE id = ?', epoch)
      if (start === undefined) return []
      const query = 'SELECT record FROM events WHERE seq >= ? AND seq < ? ORDER BY seq'
      return selectColumn(sql, query, start + from, start + to)
    },

    subtrees: (epoch, height, from, to) =>
      sql.all<Subtree>(
        'SELECT place AS "index", hash FROM subtrees WHERE epoch = ? AND height = ? AND place >= ? AND place < ?',
        epoch,
        height,
        from,
        to,
      ),

    saveSubtrees: (epoch, height, subtrees) =>
      write((writer) =>
        insertRows(
          writer,
          'subtrees (epoch, height, place, hash)',
          subtrees.map(({ index, hash }) => [epoch, height, index, hash]),
          'ON CONFLICT DO NOTHING',
        ),
      ),
  }
}
