import { errorMessage, isA2AError, parseRefusalCode, type RefusalCode } from '@a2a/core'
import { rateLimitIn } from '@a2a/transport-http'
import type { Services, Uses } from '../../context/services.ts'
import { exchangeCheckpoints } from '../../features/audit/checkpoints.ts'
import { settleEpisodes } from '../../features/episodes/settle.ts'
import { planOffers } from '../../features/sharing/offers.ts'
import { applyPendingErasures } from '../../features/sharing/retraction.ts'
import { scrubErased } from '../../features/upkeep/retention.ts'
import { endOverdueCommitments } from '../../model/commitments/unfinished.ts'
import type { Worker } from '../../model/commitments/worker.ts'
import { type HeldItems, heldItemsOf } from '../../model/peers/held-items.ts'
import { currentPeers, findPeer, pairingWith } from '../../model/peers/known-peers.ts'
import { logReportOf, type PeerAuditLogStatus } from '../../model/peers/log-alarms.ts'
import { isBackingOff } from '../../model/peers/sync-schedule.ts'
import { advanceNegotiations } from '../negotiate/deadlines.ts'
import { pause, shouldWaitForRate } from './pause.ts'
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
  /** Lists our own lessons that the peer's operator has withdrawn, replaced or restored, as heard in this round. */
  curated?: { delta_id: string; action: string }[]
  error?: string
  /** This is set if the error is the peer's refusal, and its reason has a code. */
  refusal?: RefusalCode
  /** Says why the peer's feed could not be read: a missing grant, or a rate. */
  unread?: string
  /** This is set if the peer's log has contradicted itself, or started again during this round. */
  log?: Pick<PeerAuditLogStatus, 'alarm' | 'restart'>
}

/** Says how far the round with one peer has come. `waiting` is 0 until the first push begins. */
export type SyncProgress = Pick<SyncReport, 'peer' | 'pulled' | 'pushed' | 'waiting'> & {
  /** This is set while the round waits for a rate to start again, and counts down. */
  resumesInSeconds?: number
}

export type SyncOptions = {
  /** Default: all. */
  peers?: string[]
  /** This is called after each page, and each second of a wait. */
  onProgress?(progress: SyncProgress): void
  signal?: AbortSignal
}

/** What we push can earn an answer that has to be pulled, and that one a result to push. */
const maxPasses = 4
const maxBackoffMs = 15 * 60_000

/** The next round tries again anyway, so a round does not wait twice for one reply. */
const retries = { attempts: 2, retriesTimeout: false }

/** Makes one round with every peer: it pulls, runs the trials that are due, and pushes. A peer's failure is in its report. */
export async function sync(
  services: Services,
  worker: Worker | undefined,
  closing: AbortSignal,
  { peers, signal, onProgress }: SyncOptions = {},
): Promise<SyncReport[]> {
  const view = services.view()
  const chosen = peers
    ? await Promise.all(peers.map((name) => findPeer(view, name)))
    : await currentPeers(view)
  const reports = chosen.map(({ name }): SyncReport => ({ peer: name, pulled: 0, pushed: 0, waiting: 0 }))
  const [lastEvent] = await view.read.events.list({ first: 'newest', limit: 1 })
  const moved = () => reports.reduce((sum, { pulled, pushed }) => sum + pulled + pushed, 0)

  for (let pass = 0, before = -1; pass < maxPasses && moved() > before; pass++) {
    before = moved()
    await advanceNegotiations(services)
    await endOverdueCommitments(services)
    await settleEpisodes(services)
    const healthy = reports.filter(({ error }) => error === undefined)
    await Promise.all(
      healthy.map((report) =>
        exchangeWithPeer(services, report, {
          includesPostponed: pass === 0,
          retriesHeld: true,
          signal,
          closing,
          onProgress,
        }),
      ),
    )
    // Their results, and what they release for other peers, go out in the next pass.
    if (await worker?.runDue()) before = -1
  }
  await Promise.all(
    reports.map(async (report) => {
      await compareLogs(services, report, { signal, closing, onProgress })
      // An alarm stands even if the peer could not be asked this time, or has no address.
      const { log = {}, keys } = (await services.store.peers.get(report.peer)) ?? {}
      if (log.alarm) report.log = { ...report.log, alarm: logReportOf(log, keys).alarm }
      const curated = await view.read.events.list({
        kind: 'curated',
        concerns: report.peer,
        afterSeq: lastEvent?.seq,
        limit: 100,
      })
      if (curated.length > 0)
        report.curated = curated.map(({ delta_id, detail }) => ({
          delta_id: String(delta_id),
          action: String(detail.status),
        }))
      await recordSyncResult(services, report)
    }),
  )
  await applyPendingErasures(services)
  await scrubErased(services)
  return reports
}

type Round = Omit<SyncOptions, 'peers'> & { closing?: AbortSignal }

type Exchange = Round & { includesPostponed: boolean; retriesHeld: boolean }

/** Pulls and pushes. If a rate of the peer's only paces a large backlog, it waits and goes on. */
export async function exchangeWithPeer(
  services: Services,
  report: SyncReport,
  exchange: Exchange,
): Promise<void> {
  try {
    for (let { includesPostponed } = exchange; ; includesPostponed = false) {
      const before = report.pulled + report.pushed
      const waitMs = await pullAndPush(services, report, { ...exchange, includesPostponed })
      if (waitMs === 0 || !shouldWaitForRate(report.pulled + report.pushed - before, waitMs)) return
      await pauseRound(services, report, exchange, waitMs)
    }
  } catch (error) {
    exchange.signal?.throwIfAborted()
    report.error = errorMessage(error)
    const refusal = isA2AError(error, 'refused') && parseRefusalCode(error.message)
    if (refusal) report.refusal = refusal
  }
}

/** Pulls first, since that brings the peer's profile, which decides what it is sent. It gives the wait for a rate that the push met. */
async function pullAndPush(services: Services, report: SyncReport, exchange: Exchange): Promise<number> {
  const { includesPostponed, retriesHeld, signal } = exchange
  const attempt = { ...retries, signal }
  const peer = await findPeer(services.view(), report.peer)
  let resumesAtMs = 0
  let pushing: Promise<void> | undefined

  async function pushOutbox(includesPostponed: boolean): Promise<void> {
    await planOffers(services, peer.name)
    report.waiting = await services.store.outbox.count(peer.name)
    await push(services, peer.name, {
      ...attempt,
      includesPostponed,
      onAnswered(delivered, deferral) {
        report.pushed += delivered
        report.waiting = Math.max(0, report.waiting - delivered)
        if (deferral) report.deferred = deferral.reason
        if (deferral?.waitMs) resumesAtMs = services.now() + deferral.waitMs
        exchange.onProgress?.(progressOf(report))
      },
    })
  }

  /**
   * The results of a long pull go back while it lasts, so that both sides work at once and the outbox stays short.
   * After a failure no other starts, and the push that follows the pull reports it if it recurs.
   */
  function pushMeanwhile(): void {
    pushing ??= pushOutbox(false).then(
      () => {
        pushing = undefined
      },
      () => {},
    )
  }

  const pairing = pairingWith(services, peer)
  if (pairing && peer.url) {
    // A grant may permit offers and not the feed.
    report.unread = await pullIfPermitted(services, peer, {
      url: peer.url,
      call: { pairing, ...attempt },
      retriesHeld,
      pause: (ms) => pauseRound(services, report, exchange, ms),
      onPage(taken, hasMore) {
        report.pulled += taken
        exchange.onProgress?.(progressOf(report))
        if (hasMore && taken > 0) pushMeanwhile()
      },
    })
      .catch((error: unknown) => rateLimitIn(error)?.reason ?? Promise.reject(error))
      .finally(() => pushing)
  }
  await pushOutbox(includesPostponed)
  return Math.max(0, resumesAtMs - services.now())
}

const progressOf = ({ peer, pulled, pushed, waiting }: SyncReport): SyncProgress => ({
  peer,
  pulled,
  pushed,
  waiting,
})

function pauseRound(
  { now }: Uses<'now'>,
  report: SyncReport,
  { signal, closing, onProgress }: Exchange,
  waitMs: number,
) {
  const onTick = (resumesInSeconds: number) => onProgress?.({ ...progressOf(report), resumesInSeconds })
  return pause(waitMs, { now, signal, closing, onTick })
}

/** Swaps checkpoints with a peer that answered, unless that was done within `withinMs`, and makes up for any restore. */
export async function compareLogs(
  services: Services,
  report: SyncReport,
  { withinMs = 0, ...round }: Round & { withinMs?: number },
): Promise<void> {
  const { signal } = round
  const peer = await services.store.peers.get(report.peer)
  const pairing = peer && pairingWith(services, peer)
  if (!pairing || peer.url === undefined || peer.is_removed || report.error !== undefined) return
  if (Math.abs(services.now() - (peer.log?.checked_at_ms ?? 0)) < withinMs) return
  try {
    if (await exchangeCheckpoints(services, { ...peer, url: peer.url }, { pairing, ...retries, signal }))
      await exchangeWithPeer(services, report, { ...round, includesPostponed: false, retriesHeld: true })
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
    if (peer.hold) report.held = heldItemsOf(peer)
    // Rounds that overlap all fail in one outage, which must not double the pause for each of them.
    const added = isBackingOff(peer, now()) ? 0 : 1
    const failures = report.error === undefined ? 0 : (peer.sync?.failures ?? 0) + added
    const pauseMs =
      failures === 0 ? settings.sharing.intervalSeconds * 1000 : Math.min(1000 * 2 ** failures, maxBackoffMs)
    const next_at_ms = Math.ceil(now() + pauseMs * (1 + Math.random() / 4))
    await tx.peers.note(peer.name, { sync: { at_ms: now(), next_at_ms, failures, error: report.error } })
  })
}
