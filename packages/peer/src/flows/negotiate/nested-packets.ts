import type { StoredNegotiation } from '@a2a/absorption-store'
import { type AbsorptionResult, abbreviate, checkContent, formatRefusalReason } from '@a2a/core'
import { digestOf } from '@a2a/crypto'
import type { Effect } from '@a2a/negotiation'
import { maxNameLength } from '../../context/limits.ts'
import type { WriteContext } from '../../context/services.ts'
import { admitPacket } from '../../features/admission/admit.ts'
import { type OfferDelivery, subjectPrefix } from '../../features/negotiation/outgoing.ts'
import { findPeer } from '../../model/peers/known-peers.ts'

type Nested = Pick<Effect & { type: 'take_up' }, 'slot' | 'packet'>

/** Puts a packet that came in an offer through the gate, as if its sender had posted it. */
export async function admitNestedPacket(
  write: WriteContext,
  negotiation: StoredNegotiation,
  nested: Nested,
  offerDelivery: OfferDelivery,
): Promise<void> {
  const { slot, packet } = nested
  const { peer: name, agreement } = negotiation.state
  const isConditional = slot === 'conditional'
  // Only an offered packet that was pushed has a reply to carry its result.
  const isPulled = isConditional || offerDelivery.isPulled
  // Quotas and trials go by the actor, who would else be the operator that accepted.
  const delivery = { ...write, audit: { ...write.audit, actor: name } }
  const { lesson, refusal } = await admitPacket(delivery, {
    packet,
    flagged: checkContent(packet),
    sender: { name, peer: await findPeer(write, name), isPulled },
    ...(isConditional ? { conditionalUntilMs: agreement?.endsAt } : { context: offerDelivery.context }),
  })

  if (refusal) {
    const result = recordRejection(negotiation, nested, formatRefusalReason(refusal))
    if (isPulled) await queueResult(write, negotiation, result)
    return
  }
  negotiation.packets.push({ slot, id: lesson.id, delta_id: lesson.delta_id })
  if (isConditional && lesson.conditional_until)
    await write.tx.agreements.attach(negotiation.id, lesson.delta_id)
}

/** Answers a conditional packet whose offer came to nothing. It never enters the store of lessons. */
export function rejectNestedPacket(
  write: WriteContext,
  negotiation: StoredNegotiation,
  nested: Nested & { reason: string },
): Promise<void> {
  return queueResult(write, negotiation, recordRejection(negotiation, nested, `not_agreed: ${nested.reason}`))
}

function recordRejection(
  { packets }: StoredNegotiation,
  { slot, packet }: Nested,
  reason: string,
): AbsorptionResult {
  const id = abbreviate(packet.id, maxNameLength)
  packets.push({ slot, id, refusal: reason })
  return { packet_ref: id, status: 'rejected', reason }
}

function queueResult(
  { tx }: WriteContext,
  negotiation: StoredNegotiation,
  message: AbsorptionResult,
): Promise<void> {
  const subject = subjectPrefix(negotiation) + digestOf(message.packet_ref)
  return tx.outbox.add({ peer: negotiation.state.peer, kind: 'message', subject, body: { message } })
}
