import { setTimeout as sleep } from 'node:timers/promises'
import type { KnownPeer } from '@a2a/absorption-store'
import type { Services, Uses } from '../../context/services.ts'
import { planOffers } from '../../features/sharing/offers.ts'
import { scrubErased } from '../../features/upkeep/retention.ts'
import { endOverdueCommitments } from '../../model/commitments/unfinished.ts'
import { currentPeers } from '../../model/peers/known-peers.ts'
import { claimSync, isSyncTimeUp } from '../../model/peers/sync-schedule.ts'
import { advanceNegotiations } from '../negotiate/deadlines.ts'
import { compareLogs, exchangeWithPeer, recordSyncResult, type SyncReport } from './sync.ts'

/** How soon what another process has queued goes out. */
const tickMs = 1000

const compareLogsEveryMs = 5 * 60_000

/** Syncs with each peer that has an address when it is due, or has something waiting, until `signal` aborts. */
export async function syncInBackground(services: Services, signal: AbortSignal): Promise<void> {
  const running = new Map<string, Promise<void>>()
  const report = (err: unknown) => void (signal.aborted || services.log.error({ err }, 'could not sync'))

  while (!signal.aborted) {
    await advanceNegotiations(services).catch(report)
    await endOverdueCommitments(services).catch(report)
    for (const peer of (await currentPeers(services.view()).catch(report)) ?? []) {
      if (peer.url === undefined || running.has(peer.name)) continue
      const round = syncIfDue(services, peer, signal).catch(report)
      running.set(
        peer.name,
        round.finally(() => running.delete(peer.name)),
      )
    }
    await sleep(tickMs, undefined, { signal, ref: false }).catch(() => {})
  }
  await Promise.all(running.values())
}

async function syncIfDue(services: Services, peer: KnownPeer, signal: AbortSignal): Promise<void> {
  if (!(await isDue(services, peer)) || !(await claimSync(services, peer))) return
  const report: SyncReport = { peer: peer.name, pulled: 0, pushed: 0, waiting: 0 }
  try {
    await exchangeWithPeer(services, report, { includesPostponed: false, retriesHeld: false, signal })
    await compareLogs(services, report, { withinMs: compareLogsEveryMs, signal })
  } finally {
    await recordSyncResult(services, report)
  }
  await scrubErased(services)
  if (report.log) services.log.warn(report, "a peer's log does not go on as it should")
  if (report.error) services.log.warn(report, 'sync failed')
  else if (report.pulled + report.pushed > 0 || report.deferred) services.log.info(report, 'synced')
}

async function isDue(
  services: Uses<'store' | 'transact' | 'settings' | 'now'>,
  peer: KnownPeer,
): Promise<boolean> {
  const nowMs = services.now()
  if (isSyncTimeUp(peer, nowMs)) return true
  if (peer.sync?.failures || peer.sync?.is_claimed) return false
  await planOffers(services, peer.name)
  return services.store.outbox.hasDue(peer.name, nowMs)
}
