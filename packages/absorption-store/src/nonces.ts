import type { NonceVerdict, ReplayWindow, Stamp } from '@a2a/crypto'
import type { BatchMemory } from './batch-memory.ts'
import { fixedSizeKey, type Sql } from './sql.ts'

/** Clearing out in small steps keeps any one message from paying for a whole window. */
const clearEvery = 512

export type NonceTable = {
  /**
   * Records a sender's nonce unless it is known. A nonce is kept for as long as its own timestamp could
   * pass the window, and is never dropped to make room.
   */
  remember(sender: string, stamp: Stamp, rules: ReplayWindow & { capacity: number }): Promise<NonceVerdict>
}

type Summary = { remembered: number; forgotten_through: number | null; lost_through?: number | null }

/** For a store that has gone back in time, and so lacks the nonces that were taken until `throughMs`. */
export async function noteLostNonces(sql: Sql, throughMs: number): Promise<void> {
  const query = 'UPDATE nonce_summary SET lost_through = ? WHERE lost_through IS NULL OR lost_through < ?'
  await sql.run(query, Math.ceil(throughMs), throughMs)
}

export function nonceTable(sql: Sql, memory: BatchMemory): NonceTable {
  /** The cutoff at which each nonce of this commit was added. The summary counts them only at its end. */
  const added = memory.list<number>(async (cutoffs) => {
    const { remembered } = await summary()
    await sql.run('UPDATE nonce_summary SET remembered = remembered + ?', cutoffs.length)
    if ((remembered % clearEvery) + cutoffs.length >= clearEvery) await forgetBefore(Math.min(...cutoffs))
  })

  const summary = (): Promise<Summary> =>
    memory.once('nonces', async () => {
      const row = await sql.get<Summary>('SELECT * FROM nonce_summary')
      return row ?? { remembered: 0, forgotten_through: null }
    })

  /** Notes how far it forgot, so that a wider window or a clock set back cannot reopen what was dropped. */
  async function forgetBefore(cutoffMs: number): Promise<void> {
    const last = await sql.get<{ at: number | null }>(
      `SELECT max(stamped_at) AS at FROM (
         SELECT stamped_at FROM nonces WHERE stamped_at < ? ORDER BY stamped_at LIMIT ?
       ) AS oldest`,
      cutoffMs,
      clearEvery * 8,
    )
    if (last?.at == null) return
    const dropped = await sql.run('DELETE FROM nonces WHERE stamped_at <= ?', last.at)
    await sql.run(
      'UPDATE nonce_summary SET remembered = remembered - ?, forgotten_through = ?',
      dropped,
      last.at,
    )
    memory.forget('nonces')
  }

  return {
    async remember(sender, { nonce, timestamp }, { windowSeconds, nowMs, capacity }) {
      const digest = fixedSizeKey(sender, nonce)
      const stampedAt = Math.ceil(timestamp * 1000)
      const cutoffMs = nowMs - windowSeconds * 1000
      const isFull = ({ remembered }: Summary) => remembered + added.length >= capacity

      let known = await summary()
      if (isFull(known)) {
        await forgetBefore(cutoffMs)
        known = await summary()
      }
      // A message that was taken just before a loss could be stamped a whole window ahead.
      const isLost = known.lost_through != null && stampedAt <= known.lost_through + windowSeconds * 1000
      const isForgotten = isLost || (known.forgotten_through !== null && stampedAt <= known.forgotten_through)
      if (isForgotten || isFull(known)) {
        if (await sql.get('SELECT 1 FROM nonces WHERE digest = ?', digest)) return 'duplicate'
        return isForgotten ? 'forgotten' : 'full'
      }

      const insert = 'INSERT INTO nonces (digest, stamped_at) VALUES (?, ?) ON CONFLICT DO NOTHING'
      if ((await sql.run(insert, digest, stampedAt)) === 0) return 'duplicate'
      added.push(cutoffMs)
      return 'fresh'
    },
  }
}
