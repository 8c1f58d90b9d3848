import type { OutboxItem } from '@a2a/absorption-store'
import type { RateLimit } from '@a2a/transport-http'
import type { Uses } from '../../context/services.ts'
import { maxWaitMs } from '../../model/peers/held-items.ts'

/** We wait this long after a 429 that names no time. */
const defaultRateWaitMs = 60_000
const batchSize = 200

/** The rate that a lesson meets holds for all lessons, and one that anything else meets holds for everything. */
export function waitOutRate(
  services: Uses<'transact'>,
  { peer, kind }: OutboxItem,
  { retryAfterMs }: RateLimit,
): Promise<void> {
  return services.transact(peer, async ({ tx, nowMs }) => {
    const untilMs = Math.ceil(nowMs + Math.min(retryAfterMs || defaultRateWaitMs, maxWaitMs))
    for (let after: number | undefined = 0; after !== undefined; ) {
      const items = await tx.outbox.pending(peer, after, batchSize)
      for (const item of items) {
        if (item.notBeforeMs <= nowMs && (kind !== 'share' || item.kind === 'share'))
          await tx.outbox.postpone(item.seq, untilMs)
      }
      after = items.at(-1)?.seq
    }
  })
}
