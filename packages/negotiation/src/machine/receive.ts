import { abbreviate, formatJson, formatRefusalReason, type NegotiationMessage, type Refusal } from '@a2a/core'
import { checkCoreTarget } from '../constraints/change.ts'
import { checkCoreConstraints, checkRoundCap } from '../guards.ts'
import { changeIn, isAccept, isOffer, type OfferMessage, repeatKeyOf } from './correlate.ts'
import { termsProblem } from './decide.ts'
import { maxClockSkewMs, maxIdLength, maxTextLength } from './limits.ts'
import { pendingOffer } from './state.ts'
import { beginAgreement, enter, rejectOffer, sendReject, termsOf } from './transitions.ts'
import type { MessageContext, Negotiation, PacketSlot, Transition } from './types.ts'

/** Handles a message that is not a repeat. */
export function receive(transition: Transition, message: NegotiationMessage, context: MessageContext): void {
  const { state } = transition
  const isCounted = message.negotiation_id !== undefined
  if (isCounted) state.roundsReceived += 1
  if (state.phase === 'new') state.sendsId = isCounted

  const refusal =
    (isCounted ? checkRoundCap(state.id, state.roundsReceived, state.maxRounds) : undefined) ??
    (isOffer(message)
      ? (checkCore(transition, message) ?? checkSize(message) ?? checkIds(state, message))
      : undefined)
  state.seen.push({
    digest: repeatKeyOf(message),
    ...(isOffer(message) && { offerId: abbreviate(message.proposal_id, maxIdLength) }),
    ...(refusal && { refusal }),
  })

  if (refusal) refuse(transition, message, refusal)
  else if (isOffer(message)) receiveOffer(transition, message, context)
  else receiveAnswer(transition, message, context)
}

const awaitsAnswer = ({ phase }: Negotiation): boolean => phase === 'waiting' || phase === 'unanswered'

/**
 * An accept binds its sender from the moment of the decision, so we honour it however late it comes.
 * The deadline is kept by the side that decides, which is the only one that can keep it without a race.
 */
function receiveAnswer(
  transition: Transition,
  message: NegotiationMessage,
  { decidedAt }: MessageContext,
): void {
  const { state, now } = transition
  if (!awaitsAnswer(state) || state.offer?.proposalId !== message.proposal_id) return
  if (isAccept(message)) {
    beginAgreement(
      transition,
      state.offer,
      isTime(decidedAt) ? Math.min(decidedAt, now + maxClockSkewMs) : now,
    )
  } else {
    enter(state, 'closed', ('reason' in message && message.reason) || 'rejected without a reason')
  }
}

function receiveOffer(transition: Transition, message: OfferMessage, context: MessageContext): void {
  const { state, effects } = transition
  const { proposal_id: proposalId, offered_packet: offered, conditional_packet: conditional } = message
  if (offered) effects.push({ type: 'take_up', proposalId, slot: 'offered', packet: offered })

  const isCounter = 'revised_change' in message
  const target = message.target_constraint ?? state.target
  if (target === undefined || (isCounter ? !awaitsAnswer(state) : state.phase !== 'new')) {
    const reason = isCounter
      ? 'no offer awaits this counter'
      : 'this negotiation has already had its proposal'
    sendReject(transition, proposalId, reason)
    turnDown(transition, message, ['conditional'], `its offer was rejected: ${reason}`)
    return
  }

  const scope = message.constraint_scope ?? (target === state.target ? state.offer?.terms.scope : undefined)
  const terms = termsOf({ target, change: changeIn(message), scope, duration: message.duration })
  const ownDeadline = transition.now + transition.offerTtlMs
  const deadline = isTime(context.deadline) ? Math.min(context.deadline, ownDeadline) : ownDeadline
  state.target = target
  state.offer = { proposalId, terms, deadline, ...(conditional && { heldPacket: formatJson(conditional) }) }
  enter(state, 'deciding')

  const problem =
    transition.now >= deadline
      ? 'the offer arrived after its deadline'
      : termsProblem(state, terms, transition)
  const offer = pendingOffer(state)
  if (problem) rejectOffer(transition, state.offer, problem)
  else if (offer) effects.push({ type: 'ask', offer })
}

function refuse(transition: Transition, message: NegotiationMessage, refusal: Refusal): void {
  const { state } = transition
  transition.effects.push({ type: 'refuse', refusal })
  if (!isOffer(message)) return
  if (state.phase === 'new' && message.target_constraint !== undefined) {
    state.target = abbreviate(message.target_constraint, maxTextLength)
  }
  const slots: PacketSlot[] = sharesPacketId(message) ? ['offered'] : ['offered', 'conditional']
  turnDown(transition, message, slots, formatRefusalReason(refusal))
}

function turnDown({ effects }: Transition, message: OfferMessage, slots: PacketSlot[], reason: string): void {
  for (const slot of slots) {
    const packet = message[`${slot}_packet`]
    if (packet) effects.push({ type: 'turn_down', proposalId: message.proposal_id, slot, packet, reason })
  }
}

/** A proposer's own constraints are not at stake, so it refuses only what NEG-8 says it must. */
function checkCore({ state, coreConstraints }: Transition, message: OfferMessage): Refusal | undefined {
  const target = message.target_constraint ?? (state.role === 'owner' ? state.target : undefined)
  if (target === undefined) return undefined
  return state.role === 'owner'
    ? checkCoreTarget(target, coreConstraints)
    : checkCoreConstraints({ target_constraint: target }, coreConstraints)
}

function checkSize(message: OfferMessage): Refusal | undefined {
  const ids = [message.proposal_id, message.negotiation_id]
  const texts = [message.target_constraint, changeIn(message), message.constraint_scope, message.duration]
  if (ids.some((id = '') => id.length > maxIdLength)) {
    return { code: 'limit_exceeded', detail: `an offer's ids may have ${maxIdLength} characters each` }
  }
  if (texts.some((text = '') => text.length > maxTextLength)) {
    return { code: 'limit_exceeded', detail: `an offer's terms may have ${maxTextLength} characters each` }
  }
  return undefined
}

function checkIds({ seen, offer }: Negotiation, message: OfferMessage): Refusal | undefined {
  const id = message.proposal_id
  if (id === offer?.proposalId || seen.some(({ offerId }) => offerId === id)) {
    return { code: 'id_conflict', detail: `proposal_id ${abbreviate(id)} already names another offer` }
  }
  if (!sharesPacketId(message)) return undefined
  return { code: 'id_conflict', detail: 'offered_packet and conditional_packet have the same id' }
}

const sharesPacketId = ({
  offered_packet: offered,
  conditional_packet: conditional,
}: OfferMessage): boolean => offered !== undefined && offered.id === conditional?.id

const isTime = (value: unknown): value is number => Number.isSafeInteger(value)
