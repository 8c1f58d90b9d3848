import type { StoredAgreement } from '@a2a/absorption-store/internal'
import type { Refusal } from '@a2a/core'
import { effectiveConstraints } from '@a2a/negotiation'
import { rateOf } from '@a2a/negotiation/internal'
import { findPeer } from '../network/peers.ts'
import type { Change, View } from '../parts.ts'
import type { Sender } from '../receive/sender.ts'
import { type AgreementSummary, agreementSummaryOf } from './summary.ts'

export type ConstraintReport = {
  peer?: string
  /** All that hold, the core ones first. */
  constraints: string[]
  core_constraints: string[]
  /** Those of `constraints` that come from an agreement, and so may be in the peer's words. */
  agreed_constraints: string[]
  /** What we have granted the peer. */
  agreements: AgreementSummary[]
}

function constraintsUnder({ settings, nowMs }: View, agreements: StoredAgreement[]): string[] {
  const { profile, coreConstraints } = settings
  return effectiveConstraints({ base: profile.constraints, core: coreConstraints, agreements, now: nowMs })
}

/** What holds for one peer, or with none for every sender that has no agreement. */
export async function reportConstraints(view: View, peer?: string): Promise<ConstraintReport> {
  const known = peer === undefined ? undefined : await findPeer(view, peer)
  const agreements = known ? await view.read.agreements.live(view.nowMs, { peer }) : []
  const [constraints, standing] = [constraintsUnder(view, agreements), constraintsUnder(view, [])]
  return {
    peer,
    constraints,
    core_constraints: [...view.settings.coreConstraints],
    agreed_constraints: constraints.filter((text) => !standing.includes(text)),
    agreements: agreements.filter(({ role }) => role === 'owner').map(agreementSummaryOf),
  }
}

export async function constraintsFor(view: View, { peer }: Sender): Promise<string[]> {
  return constraintsUnder(view, peer ? await view.read.agreements.live(view.nowMs, { peer: peer.name }) : [])
}

/** Counts one packet of the change's actor against the rate among `constraints`, unless that is spent. */
export async function spendRate(
  { tx, cause, nowMs }: Change,
  constraints: string[],
): Promise<Refusal | undefined> {
  const rate = rateOf(constraints)
  if (rate === undefined) return undefined
  const counter = { name: 'packets', sender: cause.actor, subject: rate.per }
  const { value = 0, expiresAtMs = nowMs + rate.windowMs } = (await tx.counters.read(counter, nowMs)) ?? {}
  if (value >= rate.packets) {
    return {
      code: 'rate_limited',
      detail: `this peer's constraint for you is 'rate: ${rate.packets}/${rate.per}'`,
      retryAfterSeconds: Math.ceil((expiresAtMs - nowMs) / 1000),
    }
  }
  await tx.counters.increment(counter, nowMs, rate.windowMs)
  return undefined
}
