import type { OutboxItem } from '@a2a/absorption-store'
import {
  A2AError,
  type AbsorptionResult,
  type Ack,
  abbreviate,
  isA2AError,
  type JsonObject,
  messageKind,
  unknownRef,
} from '@a2a/core'
import { rateLimitIn } from '@a2a/transport-http'
import { actors } from '../../context/actors.ts'
import type { OutboundServices } from '../../context/services.ts'
import { paths } from '../../context/wire.ts'
import { waitOutRate } from '../../features/sharing/rate-wait.ts'
import { recordReply } from '../../features/sharing/verdicts.ts'
import { type Asking, askWithAuthority } from '../../model/authority/ask.ts'
import { stepOfNotice, stepsOfMessage } from '../../model/authority/steps.ts'
import type { AddressedPeer } from '../../model/peers/callee.ts'
import { downgradeToV03 } from '../../model/peers/downgrade.ts'
import { maxWaitMs } from '../../model/peers/held-items.ts'
import { pairingWith } from '../../model/peers/known-peers.ts'
import { lacksAuthority } from '../../model/peers/presented-grant.ts'
import { receiveReplyToMove } from '../negotiate/refusals.ts'
import { type OutgoingItem, prepareOutgoingItem } from './outbox-items.ts'

/** One item that always fails must not block the rest, and a peer that is down must not be tried for each. */
const maxFailuresInARow = 3

export type RetryOptions = { attempts?: number; signal?: AbortSignal }

/** Sends one message as the peer expects it: under our key or its shared one, and in its version. */
export async function postMessage(
  services: OutboundServices,
  peer: AddressedPeer,
  { message, context }: { message: JsonObject; context?: JsonObject },
  { attempts, ...asking }: RetryOptions & Asking,
): Promise<AbsorptionResult | Ack> {
  const pairing = pairingWith(services, peer)
  const options = pairing ? { pairing, context } : { signKey: peer.shared_key }
  // A key holder is no v0.3 peer, and a downgrade would void the envelope.
  const sent = !pairing && peer.protocol === '0.3' ? downgradeToV03(message) : message
  const { answer } = await askWithAuthority(
    services,
    { ...asking, of: askedOf(peer), steps: stepsOfMessage(sent) },
    (shown) =>
      services.client.send(peer.url, sent, { ...options, ...shown, attempts, signal: asking.signal }),
  )
  return answer
}

const askedOf = ({ name, url, fingerprint }: AddressedPeer) => ({ name, url, fingerprint })

export type PushOptions = RetryOptions & {
  includesPostponed: boolean
  onDelivered(): void
  /** Hears why the peer cannot take an item yet. That is no failure. */
  onDeferred(reason: string): void
}

/**
 * Pushes a peer's outbox in order. An item is dropped only once the peer has answered it for good. Lessons that
 * keep failing, or meet a rate, are passed over, or they would hold up a retraction or a proposal to raise it.
 */
export async function push(
  services: OutboundServices,
  name: string,
  { includesPostponed, onDelivered, onDeferred, ...attempt }: PushOptions,
): Promise<void> {
  const failuresInARow = { shares: 0, others: 0 }
  let after = 0
  let firstFailure: unknown
  while (failuresInARow.others < maxFailuresInARow) {
    const exceptKind = failuresInARow.shares < maxFailuresInARow ? undefined : 'share'
    // Read anew for each item: the peer may have been removed, or have rotated its key.
    const [[item], peer] = await Promise.all([
      services.store.outbox.pending(name, after, 1, exceptKind),
      services.store.peers.get(name),
    ])
    if (item === undefined || peer?.url === undefined || peer.is_removed) break
    after = item.seq
    if (!includesPostponed && item.notBeforeMs > services.now()) continue
    const lane = item.kind === 'share' ? 'shares' : 'others'
    try {
      const { isDelivered, deferral } = await deliver(services, { ...peer, url: peer.url }, item, attempt)
      if (isDelivered) onDelivered()
      if (deferral) onDeferred(deferral)
      failuresInARow[lane] = 0
    } catch (error) {
      attempt.signal?.throwIfAborted()
      const rateLimit = rateLimitIn(error)
      if (rateLimit) {
        await waitOutRate(services, item, rateLimit)
        onDeferred(rateLimit.reason)
        failuresInARow[lane] = maxFailuresInARow
      } else {
        firstFailure ??= error
        failuresInARow[lane]++
      }
    }
  }
  if (firstFailure !== undefined) throw firstFailure
}

type Delivery = { isDelivered?: boolean; deferral?: string }

async function deliver(
  services: OutboundServices,
  peer: AddressedPeer,
  item: OutboxItem,
  attempt: RetryOptions,
): Promise<Delivery> {
  const outgoing = await services.transact(actors.local, (write) => prepareOutgoingItem(write, item))
  const result = outgoing && (await answerTo(services, peer, outgoing, attempt))
  const reason = result?.status === 'rejected' ? (result.reason ?? '') : ''
  // These are about us or our clock and not about the item, which a mended setting lets through.
  if (/^(signature verification failed|replay_or_stale)/.test(reason))
    throw new A2AError('refused', `${peer.name} refuses us: ${reason}`)

  const message = outgoing && !outgoing.notice ? outgoing.message : undefined
  const move = message && messageKind(message) === 'negotiation' ? message : undefined
  // An offer has been taken even if there was no room for the packet in it.
  const isFull = !move && reason.startsWith('quota_exceeded')
  // A revocation under a root that the peer does not trust is of no use to it, now or later.
  const lacksGrant = item.kind !== 'revocation' && lacksAuthority(reason)
  const mustWait = isFull || lacksGrant
  await services.transact(peer.name, async (write) => {
    const share = outgoing && 'share' in outgoing ? outgoing.share : undefined
    if (result && share) await recordReply(write, share, result)
    if (mustWait) return write.tx.outbox.postpone(item.seq, write.nowMs + maxWaitMs)
    if (result && move) await receiveReplyToMove(write, move, result)
    await write.tx.outbox.complete(item.seq)
  })
  return mustWait ? { deferral: abbreviate(reason, 300) } : { isDelivered: outgoing !== undefined }
}

/** The peer's result, or nothing for an acknowledgement. What can never be sent counts as rejected. */
async function answerTo(
  services: OutboundServices,
  peer: AddressedPeer,
  outgoing: OutgoingItem,
  attempt: RetryOptions,
): Promise<AbsorptionResult | undefined> {
  const pairing = pairingWith(services, peer)
  try {
    if (!outgoing.notice) {
      const reply = await postMessage(services, peer, outgoing, attempt)
      return 'status' in reply ? reply : undefined
    }
    if (!pairing) return undefined
    const { notice } = outgoing
    await askWithAuthority(
      services,
      { of: askedOf(peer), steps: stepOfNotice(notice), signal: attempt.signal },
      (shown) => services.client.call(peer.url, paths.notice, notice, { pairing, ...attempt, ...shown }),
    )
    return undefined
  } catch (error) {
    if (!isA2AError(error, 'refused') && !isA2AError(error, 'invalid_message')) throw error
    return { packet_ref: unknownRef, status: 'rejected', reason: error.message }
  }
}
