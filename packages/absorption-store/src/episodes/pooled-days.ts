import type { DayReport } from '../model/episode.ts'
import { upsertRow } from '../sql/rows.ts'
import type { Sql } from '../sql/sql.ts'

/** Holds the latest report of each day from each peer that pools its episodes here. */
export function pooledDayTable(sql: Sql) {
  return {
    async ofDay(day: string) {
      const query = 'SELECT reporter, record FROM pooled_days WHERE day = ? ORDER BY reporter'
      const rows = await sql.all<{ reporter: string; record: string }>(query, day)
      return rows.map(({ reporter, record }) => ({ reporter, report: JSON.parse(record) as DayReport }))
    },

    put: (reporter: string, report: DayReport) =>
      upsertRow(sql, 'pooled_days', { day: report.day, reporter }, { record: JSON.stringify(report) }),

    forgetBefore: (day: string) => sql.run('DELETE FROM pooled_days WHERE day < ?', day),

    forgetReporter: (reporter: string) => sql.run('DELETE FROM pooled_days WHERE reporter = ?', reporter),
  }
}
