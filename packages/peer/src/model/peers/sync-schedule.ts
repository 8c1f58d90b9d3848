import type { KnownPeer, WriteOptions } from '@a2a/absorption-store'
import { isA2AError } from '@a2a/core'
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

export const isBackingOff = (peer: KnownPeer, nowMs: number): boolean =>
  Boolean(peer.sync?.failures) && !peer.sync?.is_claimed && !isSyncTimeUp(peer, nowMs)

const hasUnsent = async ({ store, now }: Uses<'store' | 'now'>, { name, offers }: KnownPeer) =>
  (await store.outbox.hasDue(name, now())) || (await store.events.offers(offers?.through ?? 0, 1)).length > 0

async function shouldStartSync(
  services: Uses<'store' | 'now'>,
  peer: KnownPeer,
  isUrgent: boolean,
): Promise<boolean> {
  if (peer.url === undefined || isBackingOff(peer, services.now())) return false
  // Sending needs no claim, since whoever holds it may be past its push, or be about to end with its host.
  if (isUrgent && (await hasUnsent(services, peer))) return true
  const isDue = isSyncTimeUp(peer, services.now()) || (isUrgent && !peer.sync?.is_claimed)
  if (!isDue) return false
  return claimSync(services, peer, { onDeferred() {}, maxWaitMs: 200 }).catch((error: unknown) =>
    // A busy store is left to a later call, but after an urgent one there may be none.
    isA2AError(error, 'store_unavailable') ? isUrgent : Promise.reject(error),
  )
}

/** With `isUrgent`, a sync is due before its time, except during the backoff after a failure. */
export async function claimDueSyncs(
  services: Uses<'store' | 'view' | 'now'>,
  { isUrgent = false } = {},
): Promise<string[]> {
  const due: string[] = []
  for (const peer of await currentPeers(services.view()))
    if (await shouldStartSync(services, peer, isUrgent)) due.push(peer.name)
  return due
}
