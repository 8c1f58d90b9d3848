import type { NonceVerdict, ReplayWindow, Stamp } from '@a2a/crypto'

import { type Buffered, findAbsent, fixedSizeKey, insertRows, type Sql, type WriteSql } from '../sql/sql.ts'
import { covers, mergeMoments, type Span } from './spans.ts'

/** Clearing out in small steps keeps any one message from paying for a whole window. */
const clearEvery = 512

export type NonceTable = {
  /** Looks up a batch's nonces in one query, so that `remember` needs none. It changes no result. */
  preload(nonces: { sender: string; nonce: string }[]): Promise<void>
  /**
   * Records a sender's nonce unless it is known. A nonce is kept for as long as its own timestamp could
   * pass the window, and is never dropped to make room.
   */
  remember(sender: string, stamp: Stamp, rules: ReplayWindow & { capacity: number }): Promise<NonceVerdict>
  /** Drops some of the nonces that have left the window of the latest `remember`, and returns their number. */
  sweep(nowMs: number): Promise<number>
}

type Summary = {
  remembered: number
  window_ms: number
  forgotten_through: number | null
  forgotten_spans: string
  lost_through: number | null
}

const readSummary = async (sql: Sql) => (await sql.get('SELECT * FROM nonce_summary')) as Summary

const spansIn = ({ forgotten_spans }: Summary): Span[] => JSON.parse(forgotten_spans)

/** Lists the timestamps that `remember` refuses whatever their nonce. */
export async function refusedStamps(sql: Sql): Promise<Span[]> {
  const summary = await readSummary(sql)
  const { lost_through, window_ms } = summary
  return [...spansIn(summary), ...(lost_through === null ? [] : [[0, lost_through + window_ms] as Span])]
}

/** Notes that a store has gone back in time, and so lacks the nonces that were accepted until `throughMs`. */
export async function noteLostNonces(sql: Sql, throughMs: number): Promise<void> {
  const query = 'UPDATE nonce_summary SET lost_through = ? WHERE lost_through IS NULL OR lost_through < ?'
  await sql.run(query, Math.ceil(throughMs), throughMs)
}

export function nonceTable(sql: WriteSql): Buffered<NonceTable> {
  /** Maps the digest of each nonce of this transaction to its timestamp. */
  const added = new Map<string, number>()
  let absent = new Set<string>()
  let loadedSummary: Promise<Summary> | undefined
  let windowMs = 0
  let earliestCutoffMs = Number.POSITIVE_INFINITY

  const summary = (): Promise<Summary> => (loadedSummary ??= readSummary(sql))
  const isKnown = async (digest: string): Promise<boolean> =>
    added.has(digest) ||
    (!absent.has(digest) && (await sql.get('SELECT 1 FROM nonces WHERE digest = ?', digest)) !== undefined)

  /**
   * Drops old nonces and notes the spans that they covered, so that a wider window or a clock set back cannot reopen
   * them. If it noted only the latest time, a clock that had been ahead would have everything refused until true time
   * caught up.
   */
  async function forgetBefore(cutoffMs: number): Promise<number> {
    const oldest = await sql.all<{ at: number }>(
      `SELECT DISTINCT stamped_at AS at FROM (
         SELECT stamped_at FROM nonces WHERE stamped_at < ? ORDER BY stamped_at LIMIT ${clearEvery * 8}
       ) AS oldest`,
      cutoffMs,
    )
    if (oldest.length === 0) return 0
    const stamps = oldest.map(({ at }) => at)
    const spans = mergeMoments(spansIn(await summary()), stamps)
    const dropped = await sql.run('DELETE FROM nonces WHERE stamped_at <= ?', Math.max(...stamps))
    await sql.run(
      'UPDATE nonce_summary SET remembered = remembered - ?, forgotten_through = ?, forgotten_spans = ?',
      dropped,
      spans.at(-1)?.[1] ?? null,
      JSON.stringify(spans),
    )
    loadedSummary = undefined
    return dropped
  }

  return {
    async preload(nonces) {
      if (!sql.isRemote) return
      const digests = nonces.map(({ sender, nonce }) => fixedSizeKey(sender, nonce))
      absent = await findAbsent(sql, digests, 'nonces WHERE digest')
    },

    async flush() {
      if (added.size === 0) return
      const { remembered } = await summary()
      await insertRows(sql, 'nonces (digest, stamped_at)', [...added])
      await sql.run(
        'UPDATE nonce_summary SET remembered = remembered + ?, window_ms = ?',
        added.size,
        windowMs,
      )
      if ((remembered % clearEvery) + added.size >= clearEvery) await forgetBefore(earliestCutoffMs)
    },

    // The summary learns of this transaction's own window only at its end.
    sweep: async (nowMs) => forgetBefore(nowMs - Math.max(windowMs, (await summary()).window_ms)),

    async remember(sender, { nonce, timestamp }, { windowSeconds, nowMs, capacity }) {
      const digest = fixedSizeKey(sender, nonce)
      const stampedAt = Math.ceil(timestamp * 1000)
      windowMs = Math.ceil(windowSeconds * 1000)
      const cutoffMs = nowMs - windowMs
      const isFull = ({ remembered }: Summary) => remembered + added.size >= capacity

      let known = await summary()
      if (isFull(known)) {
        await forgetBefore(cutoffMs)
        known = await summary()
      }
      // A message that was taken just before a loss could be stamped a whole window ahead.
      const isLost = known.lost_through !== null && stampedAt <= known.lost_through + windowMs
      const isForgotten =
        isLost ||
        (known.forgotten_through !== null &&
          stampedAt <= known.forgotten_through &&
          covers(spansIn(known), stampedAt))
      if (await isKnown(digest)) return 'duplicate'
      if (isForgotten || isFull(known)) return isForgotten ? 'forgotten' : 'full'
      added.set(digest, stampedAt)
      earliestCutoffMs = Math.min(earliestCutoffMs, cutoffMs)
      return 'fresh'
    },
  }
}
