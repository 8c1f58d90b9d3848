import type { WriteContext } from '../context/services.ts'
import { declineRequestsOf } from '../features/authority/consent.ts'
import { blockKeysOf } from '../features/authority/revocation.ts'
import { type PeerSummary, peerSummaryOf } from '../features/pairing/peer-settings.ts'
import { applyTrustChange } from '../model/lessons/trust.ts'
import { findPeer } from '../model/peers/known-peers.ts'
import { abandonNegotiations } from './negotiate/deadlines.ts'

/**
 * From this commit on the peer is refused and sent nothing, and its agreements are over. Its lessons stay until
 * they are rolled back, except the conditional ones. Those on probation wait for review.
 */
export async function removePeer(write: WriteContext, name: string): Promise<PeerSummary> {
  const { tx, audit } = write
  const peer = await findPeer(write, name)
  await abandonNegotiations(write, name)
  await declineRequestsOf(write, name)
  await blockKeysOf(write, peer)
  const removed = { ...peer, is_removed: true, offers: undefined }
  await tx.peers.put(removed, { ...audit, kind: 'peer_removed' })
  await applyTrustChange(write, peer, removed)
  await tx.outbox.completeThrough(name, Number.MAX_SAFE_INTEGER)
  return peerSummaryOf(write, peer)
}
