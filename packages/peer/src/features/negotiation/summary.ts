import type { NestedPacket, StoredAgreement, StoredNegotiation } from '@a2a/absorption-store'
import type { ExperiencePacket } from '@a2a/core'
import {
  formatDuration,
  type Phase,
  pendingOffer,
  type Role,
  type StepContext,
  step,
  type Terms,
} from '@a2a/negotiation'
import { isoTime } from '../../context/durations.ts'
import type { ReadContext } from '../../context/services.ts'

/** The words of the terms may be the other peer's. */
export type TermsSummary = { target: string; change: string; scope?: string; duration: string }

export type NegotiationSummary = {
  /** This peer chose this id. */
  id: string
  peer: string
  /** This is our role. The `owner` is the side whose constraint changes. */
  role: Role
  /** `deciding` awaits a decision here, and `waiting` one at the peer. */
  phase: Phase
  /** Says why the phase is `unanswered`, `ended` or `closed`. */
  reason?: string
  /** This is the `proposal_id` of the latest offer. */
  offer_id?: string
  terms?: TermsSummary
  /** An open offer can be accepted until this time. */
  deadline?: string
  ends_at?: string
  /** Accepting would put this packet through the gate. */
  conditional_packet?: ExperiencePacket
  /** Says what became of the packets in the peer's offers. */
  packets: NestedPacket[]
}

export type AgreementSummary = {
  /** The agreement has the id of its negotiation. */
  id: string
  peer: string
  role: Role
  terms: TermsSummary
  starts_at: string
  ends_at: string
  /** This lesson of the peer's lasts as long as the agreement does. */
  delta_id?: string
}

const termsSummary = ({ durationMs, ...terms }: Terms): TermsSummary => ({
  ...terms,
  duration: formatDuration(durationMs),
})

/** Describes a negotiation as it stands now, even if a deadline that has passed is not yet stored. */
export function negotiationSummaryOf(view: ReadContext, negotiation: StoredNegotiation): NegotiationSummary {
  const { state } = step(negotiation.state, { type: 'tick' }, negotiationEnvironmentOf(view))
  const { peer, role, phase, reason, offer, agreement } = state
  const isOpen = phase === 'deciding' || phase === 'waiting'
  return {
    id: negotiation.id,
    peer,
    role,
    phase,
    reason,
    offer_id: offer?.proposalId,
    terms: offer && termsSummary(offer.terms),
    deadline: offer && isOpen ? isoTime(offer.deadline) : undefined,
    ends_at: agreement && phase === 'agreed' ? isoTime(agreement.endsAt) : undefined,
    conditional_packet: pendingOffer(state)?.conditionalPacket,
    packets: negotiation.packets,
  }
}

export function agreementSummaryOf(agreement: StoredAgreement): AgreementSummary {
  const { id, peer, role, terms, startsAt, endsAt, deltaId } = agreement
  const times = { starts_at: isoTime(startsAt), ends_at: isoTime(endsAt) }
  return { id, peer, role, terms: termsSummary(terms), ...times, delta_id: deltaId }
}

export const negotiationEnvironmentOf = ({ nowMs, settings }: ReadContext): StepContext => ({
  now: nowMs,
  coreConstraints: settings.coreConstraints,
})
