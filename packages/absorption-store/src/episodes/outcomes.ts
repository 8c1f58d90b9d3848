import type { Coin, OutcomeCount } from '../model/episode.ts'
import { insertRow, selectColumn } from '../sql/rows.ts'
import { type Sql, type SqlValue, where } from '../sql/sql.ts'

type Row = { coin: Coin['kind'] | 'none'; chance: number; is_served: number; score: number; episodes: number }

const toHundredths = (fraction: number): number => Math.round(fraction * 100)

/** Outcomes outlast their episodes, since they are the evidence for a verdict, and hold no text. */
export function outcomeReader(sql: Sql) {
  async function sum(rest: string, ...values: SqlValue[]): Promise<OutcomeCount[]> {
    const rows = await sql.all<Row>(
      `SELECT coin, chance, is_served, score, CAST(sum(episodes) AS BIGINT) AS episodes FROM lesson_outcomes ${rest}
       GROUP BY coin, chance, is_served, score ORDER BY coin, chance, is_served, score`,
      ...values,
    )
    return rows.map(({ coin, chance, is_served, score, episodes }) => ({
      ...(coin !== 'none' && { coin: { kind: coin, chance: chance / 100 } }),
      is_served: is_served === 1,
      score: score / 100,
      episodes,
    }))
  }

  return {
    /** Adds up what every reporter has counted, or gives one reporter's counts. */
    ofLesson(deltaId: string, reporter?: string) {
      const { clause, values } = where(['delta_id = ?', deltaId], ['reporter = ?', reporter])
      return sum(clause, ...values)
    },

    /** Adds up the probation of all the lessons that came from one sender after `afterMs`. */
    ofSender: (sender: string, afterMs: number) =>
      sum(
        `WHERE coin = 'probation' AND EXISTS (
           SELECT 1 FROM lessons WHERE delta_id = lesson_outcomes.delta_id AND sender = ? AND created_at > ?)`,
        sender,
        afterMs,
      ),

    ofMeasuring: () => sum("WHERE coin = 'measure'"),

    /** Lists the `delta_id`s of lessons with an outcome since `sinceMs`: those with the most coins, then the most served. */
    busiestLessons: (sinceMs: number, limit: number) =>
      selectColumn(
        sql,
        `SELECT delta_id FROM lesson_outcomes GROUP BY delta_id HAVING max(updated_at) >= ?
         ORDER BY sum(CASE WHEN coin = 'none' THEN 0 ELSE episodes END) DESC, sum(episodes) DESC, delta_id LIMIT ?`,
        sinceMs,
        limit,
      ),
  }
}

export function outcomeWriter(sql: Sql) {
  async function add(deltaId: string, reporter: string, count: OutcomeCount, atMs: number) {
    const row = {
      delta_id: deltaId,
      reporter,
      coin: count.coin?.kind ?? 'none',
      chance: toHundredths(count.coin?.chance ?? 1),
      is_served: Number(count.is_served),
      score: toHundredths(count.score),
      episodes: count.episodes,
      updated_at: atMs,
    }
    const increase = `ON CONFLICT (delta_id, reporter, coin, chance, is_served, score) DO UPDATE SET
      episodes = lesson_outcomes.episodes + excluded.episodes, updated_at = excluded.updated_at`
    await insertRow(sql, 'lesson_outcomes', row, increase)
  }

  return {
    ...outcomeReader(sql),
    add,

    async replace(deltaId: string, reporter: string, counts: OutcomeCount[], atMs: number) {
      await sql.run('DELETE FROM lesson_outcomes WHERE delta_id = ? AND reporter = ?', deltaId, reporter)
      for (const count of counts) await add(deltaId, reporter, count, atMs)
    },

    forgetReporter: (reporter: string) => sql.run('DELETE FROM lesson_outcomes WHERE reporter = ?', reporter),
  }
}
