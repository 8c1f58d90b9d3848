import { fixedSizeKey, type Sql } from './sql.ts'

/** One sender's count of something, such as its messages this minute or the rounds of one negotiation. */
export type CounterKey = { name: string; sender: string; subject?: string }

export type Count = { value: number; expiresAtMs: number }

export type CounterTable = {
  /** `undefined` if the counter never started or has expired. */
  read(key: CounterKey, nowMs: number): Promise<Count | undefined>
  /**
   * Adds one and gives the new value. A counter expires `lifeMs` after its first count, and then starts again. So it
   * does if the clock is set back by more than that, or one minute's limit could last for as long as the jump.
   */
  increment(key: CounterKey, nowMs: number, lifeMs: number): Promise<number>
  /** Drops a sender's expired counters of this name, and says how many are left. */
  prune(key: Omit<CounterKey, 'subject'>, nowMs: number): Promise<number>
  /** Drops some expired counters of any sender, and says how many. */
  sweep(nowMs: number): Promise<number>
}

const sweptAtOnce = 1024

const isLive = '? BETWEEN counters.holds_from AND counters.expires_at - 1'

const columns = ({ name, sender, subject }: CounterKey) =>
  [name, sender, subject === undefined ? '' : fixedSizeKey(subject)] as const

export function counterTable(sql: Sql): CounterTable {
  return {
    read: (key, nowMs) =>
      sql.get(
        `SELECT value, expires_at AS "expiresAtMs" FROM counters
         WHERE name = ? AND sender = ? AND subject = ? AND ${isLive}`,
        ...columns(key),
        nowMs,
      ),

    async increment(key, nowMs, lifeMs) {
      const row = await sql.get<{ value: number }>(
        `INSERT INTO counters (name, sender, subject, value, holds_from, expires_at) VALUES (?, ?, ?, 1, ?, ?)
         ON CONFLICT (name, sender, subject) DO UPDATE SET
           value = CASE WHEN ${isLive} THEN counters.value + 1 ELSE 1 END,
           holds_from = CASE WHEN ${isLive} THEN counters.holds_from ELSE excluded.holds_from END,
           expires_at = CASE WHEN ${isLive} THEN counters.expires_at ELSE excluded.expires_at END
         RETURNING value`,
        ...columns(key),
        nowMs - lifeMs,
        nowMs + lifeMs,
        nowMs,
        nowMs,
        nowMs,
      )
      return row?.value ?? 1
    },

    async prune({ name, sender }, nowMs) {
      await sql.run(
        'DELETE FROM counters WHERE name = ? AND sender = ? AND expires_at <= ?',
        name,
        sender,
        nowMs,
      )
      const query = 'SELECT count(*) AS live FROM counters WHERE name = ? AND sender = ?'
      return (await sql.get<{ live: number }>(query, name, sender))?.live ?? 0
    },

    sweep: (nowMs) =>
      sql.run(
        `DELETE FROM counters WHERE (name, sender, subject) IN (
           SELECT name, sender, subject FROM counters WHERE expires_at <= ? LIMIT ${sweptAtOnce}
         )`,
        nowMs,
      ),
  }
}
