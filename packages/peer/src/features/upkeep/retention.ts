import { actors } from '../../context/actors.ts'
import { dayMs } from '../../context/durations.ts'
import type { Uses, WriteContext } from '../../context/services.ts'
import { expireEpisodes } from '../../model/episodes/expiry.ts'

/** Counts how many of each were dropped, or lost their content. */
export type RetentionCounts = { nonces: number; counters: number; lessons: number; jobs: number }

/** Removes what has had its time as of `asOfMs`, in writes so small that requests get their turns between them. */
export async function applyRetention(
  services: Uses<'transact' | 'settings'>,
  asOfMs: number,
  signal: AbortSignal,
): Promise<RetentionCounts> {
  const beforeMs = asOfMs - services.settings.retention.rejectedDays * dayMs

  async function exhaust(step: (write: WriteContext) => Promise<number>): Promise<number> {
    let total = 0
    while (!signal.aborted) {
      const count = await services.transact(actors.local, step)
      if (count === 0) break
      total += count
    }
    return total
  }

  await exhaust((write) => expireEpisodes({ ...write, nowMs: asOfMs }))
  return {
    nonces: await exhaust(({ tx }) => tx.nonces.sweep(asOfMs)),
    counters: await exhaust(({ tx }) => tx.counters.sweep(asOfMs)),
    lessons: await exhaust(({ tx, audit }) => tx.lessons.purge(beforeMs, audit)),
    jobs: await exhaust(({ tx, audit }) => tx.commitments.purge(beforeMs, audit)),
  }
}

/** Clears out of the store's files what peers have had erased. What has to wait is left to the next round of upkeep. */
export async function scrubErased({ store, log }: Uses<'store' | 'log'>): Promise<void> {
  await store
    .scrub({ mayWait: true })
    .catch((err: unknown) => log.error({ err }, "could not clear erased lessons out of the store's files"))
}
