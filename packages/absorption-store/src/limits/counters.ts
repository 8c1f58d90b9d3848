import { selectValue } from '../sql/rows.ts'
import { hashedKey, insertRows, type Sql } from '../sql/sql.ts'

/** A counter counts something for one sender, such as its messages this minute or the rounds of one negotiation. */
export type CounterKey = { name: string; sender: string; subject?: string }

export type Count = { value: number; expiresAtMs: number }

const sweptAtOnce = 1024

type Row = Count & { holdsFromMs: number }
type Counter = { key: [name: string, sender: string, subject: string]; row?: Row; isChanged?: boolean }

const columns = ({ name, sender, subject }: CounterKey): Counter['key'] => [
  name,
  sender,
  subject === undefined ? '' : hashedKey(subject),
]

const liveRow = ({ row }: Counter, nowMs: number): Row | undefined =>
  row && row.holdsFromMs <= nowMs && nowMs < row.expiresAtMs ? row : undefined

/** A transaction reads each counter once, and writes it once. */
export function counterTable(sql: Sql) {
  const counters = new Map<string, Counter>()

  async function find(counterKey: CounterKey): Promise<Counter> {
    const key = columns(counterKey)
    const id = JSON.stringify(key)
    const counter = counters.get(id) ?? {
      key,
      row: await sql.get<Row>(
        `SELECT value, holds_from AS "holdsFromMs", expires_at AS "expiresAtMs" FROM counters
         WHERE name = ? AND sender = ? AND subject = ?`,
        ...key,
      ),
    }
    counters.set(id, counter)
    return counter
  }

  function flush(): Promise<void> {
    const rows = [...counters.values()].flatMap(({ key, row, isChanged }) =>
      row && isChanged ? [[...key, row.value, row.holdsFromMs, row.expiresAtMs]] : [],
    )
    counters.clear()
    return insertRows(
      sql,
      'counters (name, sender, subject, value, holds_from, expires_at)',
      rows,
      `ON CONFLICT (name, sender, subject) DO UPDATE SET
         value = excluded.value, holds_from = excluded.holds_from, expires_at = excluded.expires_at`,
    )
  }

  return {
    flush,

    /** Returns `undefined` if the counter never started or has expired. */
    async read(key: CounterKey, nowMs: number): Promise<Count | undefined> {
      const live = liveRow(await find(key), nowMs)
      return live && { value: live.value, expiresAtMs: live.expiresAtMs }
    },

    /**
     * Adds one and returns the new value. A counter starts again `lifeMs` after its first count. It also starts again if
     * the clock is set back by more than that, or one minute's limit could last for as long as the jump.
     */
    async increment(key: CounterKey, nowMs: number, lifeMs: number) {
      const counter = await find(key)
      const {
        value = 0,
        holdsFromMs = nowMs - lifeMs,
        expiresAtMs = nowMs + lifeMs,
      } = liveRow(counter, nowMs) ?? {}
      counter.row = { value: value + 1, holdsFromMs, expiresAtMs }
      counter.isChanged = true
      return value + 1
    },

    /** Drops a sender's expired counters of this name, and says how many are left. */
    async prune({ name, sender }: Omit<CounterKey, 'subject'>, nowMs: number) {
      await flush()
      const own = 'FROM counters WHERE name = ? AND sender = ?'
      await sql.run(`DELETE ${own} AND expires_at <= ?`, name, sender, nowMs)
      return Number(await selectValue(sql, `SELECT count(*) ${own}`, name, sender))
    },

    /** Drops some expired counters of any sender, and says how many. */
    async sweep(nowMs: number) {
      await flush()
      return sql.run(
        `DELETE FROM counters WHERE (name, sender, subject) IN (
           SELECT name, sender, subject FROM counters WHERE expires_at <= ? LIMIT ${sweptAtOnce}
         )`,
        nowMs,
      )
    },
  }
}
