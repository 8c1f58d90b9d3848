import { abbreviate } from '@a2a/core'
import { agreedDurationMs } from '../duration.ts'
import type { Terms } from '../terms.ts'
import { nextProposalId } from './correlate.ts'
import { maxTextLength } from './limits.ts'
import { heldPacketOf } from './state.ts'
import type { Negotiation, Proposal, StoredOffer, Transition } from './types.ts'

const idField = ({ sendsId, id }: Negotiation) => (sendsId ? { negotiation_id: id } : {})

export function termsOf({ target, change, scope, duration }: Proposal): Terms {
  return { target, change, ...(scope !== undefined && { scope }), durationMs: agreedDurationMs(duration) }
}

/** Our counters keep to their chain's target and leave it out, as a v0.3 peer needs. */
export function sendOffer(transition: Transition, proposal: Proposal): void {
  const { state } = transition
  const { target, change, scope, duration, offeredPacket, conditionalPacket } = proposal
  const proposalId = nextProposalId(state)
  const deadline = transition.now + transition.offerTtlMs
  const message = {
    proposal_id: proposalId,
    ...idField(state),
    ...(state.phase === 'new'
      ? { target_constraint: target, proposed_change: change }
      : { status: 'counter' as const, revised_change: change }),
    ...(scope !== undefined && { constraint_scope: scope }),
    ...(duration !== undefined && { duration }),
    ...(offeredPacket && { offered_packet: offeredPacket }),
    ...(conditionalPacket && { conditional_packet: conditionalPacket }),
  }
  transition.effects.push({ type: 'send', message, context: { deadline } })
  state.offersSent += 1
  state.target = target
  state.offer = { proposalId, terms: termsOf(proposal), deadline }
  enter(state, 'waiting')
}

export function sendReject({ state, effects }: Transition, proposalId: string, reason: string): void {
  const message = { proposal_id: proposalId, ...idField(state), status: 'reject' as const, reason }
  effects.push({ type: 'send', message, context: {} })
}

export function acceptOffer(transition: Transition, offer: StoredOffer): void {
  const { state, effects, now } = transition
  const { proposalId } = offer
  const message = { proposal_id: proposalId, ...idField(state), status: 'accept' as const }
  effects.push({ type: 'send', message, context: { decidedAt: now } })
  beginAgreement(transition, offer, now)
  const packet = heldPacketOf(offer)
  if (!packet) return
  delete offer.heldPacket
  state.conditionalPacketId = packet.id
  effects.push({ type: 'take_up', proposalId, slot: 'conditional', packet })
}

export function rejectOffer(transition: Transition, offer: StoredOffer, reason: string): void {
  sendReject(transition, offer.proposalId, reason)
  turnDownHeldPacket(transition, offer, `its offer was rejected: ${reason}`)
  enter(transition.state, 'closed', reason)
}

export function turnDownHeldPacket({ effects }: Transition, offer: StoredOffer, reason: string): void {
  const packet = heldPacketOf(offer)
  if (!packet) return
  delete offer.heldPacket
  effects.push({ type: 'turn_down', proposalId: offer.proposalId, slot: 'conditional', packet, reason })
}

export function beginAgreement({ state, effects }: Transition, offer: StoredOffer, startsAt: number): void {
  const { proposalId, terms } = offer
  const endsAt = startsAt + terms.durationMs
  state.agreement = { negotiationId: state.id, proposalId, role: state.role, terms, startsAt, endsAt }
  enter(state, 'agreed')
  effects.push({ type: 'agreement_began', agreement: state.agreement })
}

export function endAgreement({ state, effects }: Transition, reason: string): void {
  const { agreement, conditionalPacketId: rollBackPacketId } = state
  if (state.phase !== 'agreed' || !agreement) return
  enter(state, 'ended', reason)
  effects.push({ type: 'agreement_ended', agreement, reason, ...(rollBackPacketId && { rollBackPacketId }) })
}

export function enter(state: Negotiation, phase: Negotiation['phase'], reason?: string): void {
  state.phase = phase
  if (reason === undefined) delete state.reason
  else state.reason = abbreviate(reason, maxTextLength)
}
