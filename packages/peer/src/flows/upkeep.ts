import { setTimeout as sleep } from 'node:timers/promises'
import type { LocalServices } from '../context/services.ts'
import { settleEpisodes } from '../features/episodes/settle.ts'
import { applyPendingErasures } from '../features/sharing/retraction.ts'
import { ClockWatch } from '../features/upkeep/clock-watch.ts'
import { applyRetention } from '../features/upkeep/retention.ts'

const tickMs = 1000
const ticksBetweenRounds = 60

/** Applies retention every minute, and mends what a jump of the clock leaves behind, until `signal` aborts. */
export async function runUpkeep(services: LocalServices, signal: AbortSignal): Promise<void> {
  const { store, now, log } = services
  const clock = new ClockWatch(now)
  clock.read()

  for (let tick = 0; await sleep(tickMs, true, { signal, ref: false }).catch(() => false); tick++) {
    const { steadyMs, jumpMs } = clock.read()
    if (jumpMs !== 0) log.warn({ seconds: Math.round(jumpMs / 1000) }, 'the clock has jumped')
    if (jumpMs >= 0 && tick % ticksBetweenRounds !== 0) continue
    try {
      await store.writeRecorded((tx) => tx.commitments.rescheduleAfterClockReset(now()), { onDeferred() {} })
      const { lessons, jobs } = await applyRetention(services, steadyMs, signal)
      if (lessons + jobs > 0) log.info({ lessons, jobs }, 'purged')
      await settleEpisodes(services)
      if (tick === 0) await applyPendingErasures(services)
      await store.scrub()
    } catch (err) {
      log.error({ err }, 'could not apply retention')
    }
  }
}
