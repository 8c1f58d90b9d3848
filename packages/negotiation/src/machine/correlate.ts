import { abbreviate, type NegotiationMessage } from '@a2a/core'
import { maxIdLength, maxTextLength } from './limits.ts'
import type { Negotiation } from './types.ts'

export type OfferMessage = Extract<
  NegotiationMessage,
  { proposed_change: string } | { revised_change: string }
>

export const isOffer = (message: NegotiationMessage): message is OfferMessage =>
  'proposed_change' in message || 'revised_change' in message

export const isAccept = (message: NegotiationMessage): boolean =>
  'status' in message && message.status === 'accept'

export const changeIn = (message: OfferMessage): string =>
  'revised_change' in message ? message.revised_change : message.proposed_change

/** Our offers are named after their negotiation, so an answer finds it with no `negotiation_id` and no index. */
export const nextProposalId = ({ id, role, offersSent }: Negotiation): string =>
  `${id}~${role === 'owner' ? 'o' : 'p'}${offersSent + 1}`

const ownSuffix = /~[op]\d+$/

/** A counter without `negotiation_id` names nothing that came before it. */
export const isUnlinkedCounter = (message: NegotiationMessage): boolean =>
  message.negotiation_id === undefined && 'revised_change' in message

/**
 * Returns the id of the negotiation that a message belongs to. An unlinked counter joins the one negotiation among
 * `withPeer` that awaits an answer, on its target if it names one. If there is not exactly one, it stands alone
 * and is rejected.
 */
export function negotiationKey(message: NegotiationMessage, withPeer: readonly Negotiation[] = []): string {
  const own = isOffer(message) ? message.proposal_id : message.proposal_id.replace(ownSuffix, '')
  const linked = isOffer(message) && isUnlinkedCounter(message) ? link(message, withPeer) : undefined
  return linked?.id ?? abbreviate(message.negotiation_id ?? own, maxIdLength)
}

function link(counter: OfferMessage, withPeer: readonly Negotiation[]): Negotiation | undefined {
  const digest = repeatKeyOf(counter)
  const known = withPeer.find(({ seen }) => seen.some((earlier) => earlier.digest === digest))
  const [only, other] = withPeer.filter(
    ({ phase, target }) => phase === 'waiting' && (counter.target_constraint ?? target) === target,
  )
  return known ?? (other ? undefined : only)
}

/** Returns a text of bounded length that stays the same each time a message is delivered. */
export function repeatKeyOf(message: NegotiationMessage): string {
  const parts = isOffer(message)
    ? [
        'revised_change' in message ? 'counter' : 'propose',
        message.target_constraint,
        changeIn(message),
        message.constraint_scope,
        message.duration,
        message.offered_packet?.id,
        message.conditional_packet?.id,
      ]
    : [isAccept(message) ? 'accept' : 'reject']
  return JSON.stringify(
    [message.proposal_id, ...parts].map((part) => part && abbreviate(part, maxTextLength)),
  )
}

/** Tells whether the message was received before. Call it before counting the message against any limit. */
export function isRepeatedMessage(state: Negotiation, message: NegotiationMessage): boolean {
  const digest = repeatKeyOf(message)
  return state.seen.some((earlier) => earlier.digest === digest)
}
