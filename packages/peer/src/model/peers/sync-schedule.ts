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

/** A process that syncs can be killed with its host, so an urgent sync does not wait out the whole claim. */
const urgentClaimMs = 10_000

const maySyncEarly = ({ sync }: KnownPeer, nowMs: number): boolean =>
  !sync?.failures && (!sync?.is_claimed || nowMs >= sync.next_at_ms - claimMs + urgentClaimMs)

/** With `isUrgent`, a sync is due unless one has just started or the last one failed. It does not wait for the store, since a later call will do. */
export async function claimDueSyncs(
  services: Uses<'store' | 'view' | 'now'>,
  { isUrgent = false } = {},
): Promise<string[]> {
  const claimed: string[] = []
  for (const peer of await currentPeers(services.view())) {
    const isDue = isSyncTimeUp(peer, services.now()) || (isUrgent && maySyncEarly(peer, services.now()))
    if (
      peer.url !== undefined &&
      isDue &&
      (await claimSync(services, peer, { onDeferred() {}, maxWaitMs: 200 }))
    )
      claimed.push(peer.name)
  }
  return claimed
}
