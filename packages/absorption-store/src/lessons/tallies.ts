import type { LessonStatus } from '../model/lesson.ts'
import { insertRows, type Sql } from '../sql/sql.ts'

export type Tally = { status: LessonStatus; lessons: number; size_bytes: number }

export type SenderTally = Tally & { sender: string }

export const readTallies = (sql: Sql, sender: string): Promise<Tally[]> =>
  sql.all('SELECT status, lessons, size_bytes FROM lesson_tallies WHERE sender = ? AND lessons > 0', sender)

export const readAllTallies = (sql: Sql, maxSenders: number): Promise<SenderTally[]> =>
  sql.all(
    `SELECT sender, status, lessons, size_bytes FROM lesson_tallies WHERE lessons > 0 AND sender IN (
       SELECT sender FROM lesson_tallies GROUP BY sender ORDER BY sum(lessons) DESC, sender LIMIT ?
     ) ORDER BY sender`,
    maxSenders,
  )

export type TallyWriter = ReturnType<typeof tallyWriter>

/** A transaction reads each sender's tallies at most once, and writes the sum of its changes. */
export function tallyWriter(sql: Sql) {
  const stored = new Map<string, Tally[]>()
  const changes = new Map<string, Tally[]>()

  return {
    /** Adds to a tally, or subtracts from it if the numbers are negative. */
    count: (change: SenderTally) =>
      void changes.set(change.sender, sum([...(changes.get(change.sender) ?? []), change])),

    async of(sender: string) {
      const before = stored.get(sender) ?? (await readTallies(sql, sender))
      stored.set(sender, before)
      return sum(before.concat(changes.get(sender) ?? [])).filter(({ lessons }) => lessons > 0)
    },

    flush: () =>
      insertRows(
        sql,
        'lesson_tallies (sender, status, lessons, size_bytes)',
        [...changes].flatMap(([sender, tallies]) =>
          tallies.map(({ status, lessons, size_bytes }) => [sender, status, lessons, size_bytes]),
        ),
        `ON CONFLICT (sender, status) DO UPDATE SET
           lessons = lesson_tallies.lessons + excluded.lessons,
           size_bytes = lesson_tallies.size_bytes + excluded.size_bytes`,
      ),
  }
}

function sum(tallies: Tally[]): Tally[] {
  const totals: Tally[] = []
  for (const { status, lessons, size_bytes } of tallies) {
    const total = totals.find((each) => each.status === status)
    if (total === undefined) totals.push({ status, lessons, size_bytes })
    else {
      total.lessons += lessons
      total.size_bytes += size_bytes
    }
  }
  return totals
}
