import type { KnownPeer, WriteOptions } from '@a2a/absorption-store'
import type { Uses } from '../../context/services.ts'
import { currentPeers } from './known-peers.ts'

/** How long other processes on the store leave a peer to the one that is syncing with it. */
const claimMs = 60_000

export function isSyncTimeUp({ sync }: KnownPeer, nowMs: number): boolean {
  if (sync === undefined || nowMs >= sync.next_at_ms) return true
  // The last round was timed by a clock that has since been set back.
  return !sync.is_claimed && nowMs < (sync.at_ms ?? 0) - claimMs
}

/** It only spares a dozen processes the same work: a round is safe to run twice. */
export function claimSync(
  { store, now }: Uses<'store' | 'now'>,
  seen: KnownPeer,
  options?: WriteOptions,
): Promise<boolean> {
  return store.write(async (tx) => {
    const { sync } = (await tx.peers.get(seen.name)) ?? {}
    if (sync?.next_at_ms !== seen.sync?.next_at_ms) return false
    await tx.peers.note(seen.name, {
      sync: { failures: 0, ...sync, is_claimed: true, next_at_ms: now() + claimMs },
    })
    return true
  }, options)
}

/**
 * Something to send overrides another's claim, since that round may be past its push, or be killed with its host. After a
 * failure even that waits for the backoff.
 */
async function isUrgentSyncDue(
  { store, now }: Uses<'store' | 'now'>,
  { name, sync, offers }: KnownPeer,
): Promise<boolean> {
  if (sync?.failures) return false
  if (!sync?.is_claimed) return true
  return (
    (await store.outbox.hasDue(name, now())) ||
    (await store.events.offers(offers?.through ?? 0, 1)).length > 0
  )
}

/** With `isUrgent`, a sync is due before its time. It does not wait for the store, since a later call will do. */
export async function claimDueSyncs(
  services: Uses<'store' | 'view' | 'now'>,
  { isUrgent = false } = {},
): Promise<string[]> {
  const claimed: string[] = []
  for (const peer of await currentPeers(services.view())) {
    if (peer.url === undefined) continue
    const isDue = isSyncTimeUp(peer, services.now()) || (isUrgent && (await isUrgentSyncDue(services, peer)))
    if (isDue && (await claimSync(services, peer, { onDeferred() {}, maxWaitMs: 200 })))
      claimed.push(peer.name)
  }
  return claimed
}
