import { errorMessage } from '@a2a/core'
import { rateLimitIn } from '@a2a/transport-http'
import type { Services, Uses } from '../../context/services.ts'
import { swapCheckpoints } from '../../features/audit/witness.ts'
import { planOffers } from '../../features/sharing/offers.ts'
import { applyKeptErasures } from '../../features/sharing/retraction.ts'
import { scrubErased } from '../../features/upkeep/retention.ts'
import { lapseOverdue } from '../../model/commitments/lapse.ts'
import type { Worker } from '../../model/commitments/worker.ts'
import { type HeldItems, heldIn } from '../../model/peers/held-items.ts'
import { currentPeers, findPeer, pairingWith } from '../../model/peers/known-peers.ts'
import { type LogReport, logReportOf } from '../../model/peers/log-alarms.ts'
import { advanceNegotiations } from '../negotiate/deadlines.ts'
import { pullIfPermitted } from './pull.ts'
import { push } from './push.ts'

export type SyncReport = {
  peer: string
  pulled: number
  pushed: number
  /** What is still in its outbox. A peer with no address has to pull that. */
  waiting: number
  /** Says why the peer cannot take some of that yet: a rate, a quota, or a missing grant. */
  deferred?: string
  /** What we have refused for now, and left in its feed. */
  held?: HeldItems[]
  error?: string
  /** Says why the peer's feed could not be read: a missing grant, or a rate. */
  unread?: string
  /** This is set if the peer's log has contradicted itself, or started again during this round. */
  log?: Pick<LogReport, 'alarm' | 'restart'>
}

export type SyncOptions = {
  /** Default: all. */
  peers?: string[]
  signal?: AbortSignal
}

/** What we push can earn an answer that has to be pulled, and that one a result to push. */
const maxPasses = 4
const maxBackoffMs = 15 * 60_000

/** Makes one round with every peer: it pulls, runs the trials that are due, and pushes. A peer's failure is in its report. */
export async function sync(
  services: Services,
  worker: Worker | undefined,
  { peers, signal }: SyncOptions = {},
): Promise<SyncReport[]> {
  const view = services.view()
  const chosen = peers
    ? await Promise.all(peers.map((name) => findPeer(view, name)))
    : await currentPeers(view)
  const reports = chosen.map(({ name }): SyncReport => ({ peer: name, pulled: 0, pushed: 0, waiting: 0 }))
  const moved = () => reports.reduce((sum, { pulled, pushed }) => sum + pulled + pushed, 0)

  for (let pass = 0, before = -1; pass < maxPasses && moved() > before; pass++) {
    before = moved()
    await advanceNegotiations(services)
    await lapseOverdue(services)
    const healthy = reports.filter(({ error }) => error === undefined)
    await Promise.all(
      healthy.map((report) =>
        exchangeWithPeer(services, report, { includesPostponed: pass === 0, retriesHeld: true, signal }),
      ),
    )
    // Their results, and what they release for other peers, go out in the next pass.
    if (await worker?.runDue()) before = -1
  }
  await Promise.all(
    reports.map(async (report) => {
      await compareLogs(services, report, { signal })
      // An alarm stands even if the peer could not be asked this time, or has no address.
      const { log = {}, keys } = (await services.store.peers.get(report.peer)) ?? {}
      if (log.alarm) report.log = { ...report.log, alarm: logReportOf(log, keys).alarm }
      await recordSyncResult(services, report)
    }),
  )
  await applyKeptErasures(services)
  await scrubErased(services)
  return reports
}

type Exchange = { includesPostponed: boolean; retriesHeld: boolean; signal?: AbortSignal }

/** Pulls first, since that brings the peer's profile, which decides what it is sent. */
export async function exchangeWithPeer(
  services: Services,
  report: SyncReport,
  { includesPostponed, retriesHeld, signal }: Exchange,
): Promise<void> {
  const attempt = { attempts: 2, signal }
  try {
    const peer = await findPeer(services.view(), report.peer)
    const pairing = pairingWith(services, peer)
    if (pairing && peer.url) {
      const pulling = { url: peer.url, pairing, ...attempt, retriesHeld, onTaken: () => report.pulled++ }
      // A grant may permit offers and not the feed.
      report.unread = await pullIfPermitted(services, peer, pulling).catch(
        (error: unknown) => rateLimitIn(error)?.reason ?? Promise.reject(error),
      )
    }
    await planOffers(services, peer.name)
    await push(services, peer.name, {
      ...attempt,
      includesPostponed,
      onDelivered: () => report.pushed++,
      onDeferred(reason) {
        report.deferred = reason
      },
    })
  } catch (error) {
    signal?.throwIfAborted()
    report.error = errorMessage(error)
  }
}

/** Swaps checkpoints with a peer that answered, unless that was done within `withinMs`, and makes up for any restore. */
export async function compareLogs(
  services: Services,
  report: SyncReport,
  { withinMs = 0, signal }: { withinMs?: number; signal?: AbortSignal },
): Promise<void> {
  const peer = await services.store.peers.get(report.peer)
  const pairing = peer && pairingWith(services, peer)
  if (!pairing || peer.url === undefined || peer.is_removed || report.error !== undefined) return
  if (Math.abs(services.now() - (peer.log?.checked_at_ms ?? 0)) < withinMs) return
  try {
    if (await swapCheckpoints(services, { ...peer, url: peer.url }, { pairing, attempts: 2, signal }))
      await exchangeWithPeer(services, report, { includesPostponed: false, retriesHeld: true, signal })
  } catch (err) {
    signal?.throwIfAborted()
    // Lessons travel whether or not the other keeps a log.
    services.log.warn({ err, peer: peer.name }, 'could not swap checkpoints')
  }
  const { log = {}, keys } = (await services.store.peers.get(peer.name)) ?? {}
  const { alarm, restart } = logReportOf(log, keys)
  const hasRestarted = JSON.stringify(log.restart) !== JSON.stringify(peer.log?.restart)
  if (alarm || hasRestarted) report.log = { alarm, restart: hasRestarted ? restart : undefined }
}

/** Notes how the round went, and when the next is due: later with each failure in a row. */
export async function recordSyncResult(
  { store, settings, now }: Uses<'store' | 'settings' | 'now'>,
  report: SyncReport,
): Promise<void> {
  report.waiting = await store.outbox.count(report.peer)
  if (report.waiting === 0) delete report.deferred
  await store.write(async (tx) => {
    const peer = await tx.peers.get(report.peer)
    if (peer?.url === undefined) return
    if (peer.hold) report.held = heldIn(peer)
    const failures = report.error === undefined ? 0 : (peer.sync?.failures ?? 0) + 1
    const pauseMs =
      failures === 0 ? settings.sharing.intervalSeconds * 1000 : Math.min(1000 * 2 ** failures, maxBackoffMs)
    const next_at_ms = Math.ceil(now() + pauseMs * (1 + Math.random() / 4))
    await tx.peers.note(peer.name, { sync: { at_ms: now(), next_at_ms, failures, error: report.error } })
  })
}
