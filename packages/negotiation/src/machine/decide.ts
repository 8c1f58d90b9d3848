import { A2AError, abbreviate } from '@a2a/core'
import { changeProblem, coreConflict } from '../constraints/change.ts'
import { durationProblem, formatDuration } from '../duration.ts'
import type { Terms } from '../terms.ts'
import { nextProposalId } from './correlate.ts'
import { maxIdLength, maxTextLength } from './limits.ts'
import { pendingOffer } from './state.ts'
import { acceptOffer, rejectOffer, sendOffer, turnDownHeldPacket } from './transitions.ts'
import type { Decision, Negotiation, Proposal, StepContext, Transition } from './types.ts'

export function start(transition: Transition, proposal: Proposal): void {
  const { state } = transition
  const isUsed = state.phase !== 'new' || state.seen.length > 0
  state.role = 'proposer'
  const problem = isUsed
    ? 'its negotiation id is already in use'
    : proposalProblem(state, proposal, transition)
  if (problem) throw new A2AError('invalid_proposal', `cannot send the proposal: ${problem}`)
  sendOffer(transition, proposal)
}

/** A decision on any offer but the pending one does nothing. One that cannot be carried out rejects it. */
export function decide(transition: Transition, proposalId: string, decision: Decision): void {
  const { phase, offer } = transition.state
  if (phase !== 'deciding' || offer?.proposalId !== proposalId) return
  const problem = decisionProblem(transition.state, decision, transition)
  if (problem) {
    rejectOffer(transition, offer, problem)
  } else if (decision.type === 'accept') {
    acceptOffer(transition, offer)
  } else if (decision.type === 'reject') {
    rejectOffer(transition, offer, abbreviate(decision.reason || 'declined', maxTextLength))
  } else if (decision.type === 'counter') {
    turnDownHeldPacket(transition, offer, 'its offer was countered')
    sendOffer(transition, counterTo(offer.terms, decision))
  }
}

/**
 * Returns the reason if `decision` cannot be carried out. Check an operator's decision first, so that a typo does
 * not end the negotiation.
 */
export function decisionProblem(
  state: Negotiation,
  decision: Decision,
  environment: StepContext,
): string | undefined {
  const offer = pendingOffer(state)
  if (!offer) return 'no offer awaits a decision'
  if (environment.now >= offer.deadline) return 'the offer has timed out'
  // A policy in plain JavaScript can return anything.
  switch (decision?.type) {
    case 'accept':
      return termsProblem(state, offer.terms, environment)
    case 'counter': {
      if (!offer.canCounter) return 'no round is left for a counter'
      const problem = proposalProblem(state, counterTo(offer.terms, decision), environment)
      return problem && `no valid counter could be made: ${problem}`
    }
    case 'reject':
    case 'ask':
      return undefined
    default:
      return 'no valid decision was made'
  }
}

export function termsProblem(
  { role }: Negotiation,
  terms: Pick<Terms, 'target' | 'change'>,
  { coreConstraints }: StepContext,
): string | undefined {
  return changeProblem(terms) ?? (role === 'owner' ? coreConflict(terms, coreConstraints) : undefined)
}

function counterTo({ target, scope, durationMs }: Terms, counter: Decision & { type: 'counter' }): Proposal {
  const { change, duration = formatDuration(durationMs), offeredPacket, conditionalPacket } = counter
  return { target, scope, change, duration, offeredPacket, conditionalPacket }
}

function proposalProblem(
  state: Negotiation,
  proposal: Proposal,
  environment: StepContext,
): string | undefined {
  const { target, change, scope = '', duration, offeredPacket, conditionalPacket } = proposal
  if (state.id === '' || nextProposalId(state).length > maxIdLength) return 'the id is empty or too long'
  if (
    [target, change, scope, duration ?? ''].some((t) => typeof t !== 'string' || t.length > maxTextLength)
  ) {
    return `each term must be text of at most ${maxTextLength} characters`
  }
  const badDuration = duration !== undefined && durationProblem(duration)
  if (badDuration) return `the duration ${badDuration}`
  if (offeredPacket && offeredPacket.id === conditionalPacket?.id) return 'the two packets have the same id'
  return termsProblem(state, proposal, environment)
}
