import type { TaskKeywords } from '@a2a/search'
import { upsertRow } from '../sql/rows.ts'
import type { Sql } from '../sql/sql.ts'

/** `errorLine` is there if every task had the same error. */
type ProvenTasks = TaskKeywords & { errorLine?: string }

/** Holds the keywords of each task on which a lesson helped in its trial. */
export const provenTaskTable = (sql: Sql) => ({
  /** Lists those of the newest active lessons that have any. */
  async ofActiveLessons(limit: number): Promise<{ deltaId: string; keywords: ProvenTasks }[]> {
    // The subquery keeps the planner from walking all lessons by their status.
    const rows = await sql.all<{ delta_id: string; keywords: string }>(
      `SELECT delta_id, keywords FROM proven_tasks
       WHERE (SELECT status FROM lessons WHERE delta_id = proven_tasks.delta_id) = 'active' ORDER BY delta_id DESC LIMIT ?`,
      limit,
    )
    return rows.map(({ delta_id, keywords }) => ({ deltaId: delta_id, keywords: JSON.parse(keywords) }))
  },

  put: (deltaId: string, keywords: ProvenTasks) =>
    upsertRow(sql, 'proven_tasks', { delta_id: deltaId }, { keywords: JSON.stringify(keywords) }),
})
