import { checkRange } from '../check-range.ts'
import { toCode } from '../record/fields.ts'
import type { Decision } from '../record/types.ts'

export type FoldingLimits = {
  /** This many refusals in one window get a record each. The default is 60. */
  maxPerWindow?: number
  /** The default is a minute. */
  windowMs?: number
  /** This many reasons are counted apart, and further ones count as `other`. The default is 32. */
  maxReasons?: number
}

/** Counts the refusals past a rate, so that one record stands for many. */
export type RefusalFolder = {
  /** Tells whether this refusal is past the rate. It is then counted, and should get no record of its own. */
  fold(reason: string, nowMs: number): boolean
  /** Returns when the pending counts are due to be recorded, if there are any. */
  dueAtMs(): number | undefined
  /** Returns the counts as `folded` decisions once they are due. Given no time, as at shutdown, it returns them at once. */
  drain(nowMs?: number): Decision[]
}

/**
 * Bounds what strangers can make a log write: in each window, `maxPerWindow` records and one for each reason.
 *
 * @throws A2AError `out_of_range`
 */
export function createRefusalFolder(limits: FoldingLimits = {}): RefusalFolder {
  const { maxPerWindow = 60, windowMs = 60_000, maxReasons = 32 } = limits
  checkRange('maxPerWindow', maxPerWindow, 0)
  checkRange('windowMs', windowMs, 1)
  checkRange('maxReasons', maxReasons, 0)

  const tallies = new Map<string, { count: number; from_ms: number; to_ms: number }>()
  let window = { startMs: Number.NEGATIVE_INFINITY, passed: 0 }
  let countingSinceMs = 0
  // The distance counts in either direction, so that a clock set back does not hold a window open.
  const isOver = (startMs: number, nowMs: number) => Math.abs(nowMs - startMs) >= windowMs

  return {
    fold(reason, nowMs) {
      if (isOver(window.startMs, nowMs)) window = { startMs: nowMs, passed: 0 }
      if (window.passed++ < maxPerWindow) return false

      if (tallies.size === 0) countingSinceMs = nowMs
      const code = toCode(reason)
      const key = tallies.has(code) || tallies.size < maxReasons ? code : 'other'
      const timeMs = Math.floor(nowMs)
      const { count = 0, from_ms = timeMs, to_ms = timeMs } = tallies.get(key) ?? {}
      tallies.set(key, {
        count: count + 1,
        from_ms: Math.min(from_ms, timeMs),
        to_ms: Math.max(to_ms, timeMs),
      })
      return true
    },

    dueAtMs: () => (tallies.size > 0 ? countingSinceMs + windowMs : undefined),

    drain(nowMs) {
      if (nowMs !== undefined && !isOver(countingSinceMs, nowMs)) return []
      const decisions = [...tallies].map(([reason, { count, ...span }]) => ({
        outcome: 'folded',
        action: 'any',
        asker: 'anonymous',
        reason,
        count,
        span,
      }))
      tallies.clear()
      return decisions
    },
  }
}
