import {
  type AbsorptionResult,
  abbreviate,
  formatRefusalReason,
  isJsonObject,
  type JsonObject,
  type JsonValue,
  type NegotiationMessage,
  packetRefOf,
  type Refusal,
  unknownRef,
} from '@a2a/core'
import { isOffer, negotiationIdOf } from '@a2a/negotiation'
import { maxNameLength } from '../../context/limits.ts'
import { reasonCodeOf, type WireReasonCode } from '../../context/reason-code.ts'
import type { WriteContext } from '../../context/services.ts'
import { findNegotiation, recentNegotiationsWith } from '../../features/negotiation/locate.ts'
import { queueRejection } from '../../model/peers/queue-rejection.ts'
import { advanceNegotiation } from './advance.ts'

/** These reasons are about a whole message. Under an offered packet's id, any other is about that packet. */
const aboutTheMessage = new Set<WireReasonCode | undefined>([
  'negotiation_limit',
  'negotiation_unsupported',
  'immutable_constraint',
  'content_policy',
  'schema_invalid',
  'unsupported_version',
])

/** A refusal names one packet at most, so any other that the message held gets it through the outbox. */
export async function rejectPacketsInOffer(
  write: WriteContext,
  peer: string,
  message: NegotiationMessage,
  refusal: Refusal,
): Promise<void> {
  if (!isOffer(message)) return
  for (const packet of [message.offered_packet, message.conditional_packet]) {
    if (packet && packet.id !== (refusal.packetRef ?? packetRefOf(message)))
      await queueRejection(write, peer, {
        packet_ref: packet.id,
        status: 'rejected',
        reason: formatRefusalReason(refusal),
      })
  }
}

/** These ids say which move a result refuses, where it is not the reply to that move. */
export function negotiationIdsOf(move: JsonObject): JsonObject {
  const negotiationId = negotiationIdOf(move)
  return {
    ...(typeof move.proposal_id === 'string' && { proposal_id: abbreviate(move.proposal_id, maxNameLength) }),
    ...(negotiationId && { negotiation_id: abbreviate(negotiationId, maxNameLength) }),
  }
}

export async function receiveReplyToMove(
  write: WriteContext,
  move: JsonObject,
  result: AbsorptionResult,
): Promise<void> {
  if (result.packet_ref === unknownRef || aboutTheMessage.has(reasonCodeOf(result.reason)))
    await receiveRefusalOfMove(write, move, result)
}

/** Takes the sender's refusal of the offer or accept that `names` identifies. It counts only for our latest move. */
export async function receiveRefusalOfMove(
  write: WriteContext,
  names: JsonValue | undefined,
  { status, reason = '' }: AbsorptionResult,
): Promise<void> {
  if (status !== 'rejected' || !isJsonObject(names) || typeof names.proposal_id !== 'string') return
  const [peer, proposal_id, negotiation_id] = [write.audit.actor, names.proposal_id, negotiationIdOf(names)]
  const candidates = negotiation_id
    ? [await findNegotiation(write, peer, { proposal_id, negotiation_id, status: 'reject' })]
    : await recentNegotiationsWith(write, peer)
  const negotiation = candidates.find((candidate) => candidate?.last_move?.proposal_id === proposal_id)
  if (!negotiation?.last_move) return
  const { last_move: message, ...rest } = negotiation
  await advanceNegotiation(write, rest, { type: 'refused', message, reason })
}
