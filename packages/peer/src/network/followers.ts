import type { KnownPeer } from '@a2a/absorption-store'
import type { JsonObject } from '@a2a/core'
import type { Lesson } from '../lessons/staleness.ts'
import type { Change } from '../parts.ts'

/** A peer that has an address, or a key to pull with. */
export const isReachable = (peer: KnownPeer | undefined): peer is KnownPeer =>
  peer?.is_removed === false && (peer.url !== undefined || peer.fingerprint !== undefined)

/** Queues the lesson's current result for each peer that sent it. */
export async function tellSenders({ tx }: Change, { delta_id }: Lesson): Promise<void> {
  for (const { peer } of await tx.routes.ofLesson(delta_id)) {
    if (isReachable(await tx.peers.get(peer)))
      await tx.outbox.add({ peer, kind: 'result', subject: delta_id })
  }
}

export type Followers = {
  told: string[]
  /** Peers that got the lesson and cannot be told: removed ones, and those that know only the base protocol. */
  out_of_reach: string[]
}

/** Queues a notice for each peer that the lesson was offered to. */
export async function tellRecipients(
  { tx }: Change,
  { delta_id }: Lesson,
  kind: 'retraction' | 'warning',
  body?: JsonObject,
): Promise<Followers> {
  const followers: Followers = { told: [], out_of_reach: [] }
  for (const share of await tx.shares.ofLesson(delta_id)) {
    if (share.state !== 'offered') continue
    if (kind === 'warning') await tx.shares.put({ ...share, is_warned: true })
    const peer = await tx.peers.get(share.peer)
    const understands = isReachable(peer) && peer.fingerprint !== undefined
    if (understands) await tx.outbox.add({ peer: share.peer, kind, subject: delta_id, body })
    followers[understands ? 'told' : 'out_of_reach'].push(share.peer)
  }
  return followers
}
