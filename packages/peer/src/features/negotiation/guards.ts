import type { JsonObject, Refusal } from '@a2a/core'
import { checkRoundCap, negotiationIdOf } from '@a2a/negotiation'
import { dayMs, minuteMs } from '../../context/durations.ts'
import type { WriteContext } from '../../context/services.ts'

/** Counts by sender alone, so a new `negotiation_id` gains nothing. Refused messages count too. */
export async function checkNegotiationRate(write: WriteContext): Promise<Refusal | undefined> {
  const { tx, settings, audit } = write
  const limit = settings.limits.negotiationMessagesPerSenderPerMinute
  const counter = { name: 'negotiation_messages', sender: audit.actor }
  if ((await tx.counters.increment(counter, audit.atMs, minuteMs)) <= limit) return undefined
  return { code: 'negotiation_limit', detail: 'peer rate limit exceeded' }
}

/** Refuses a sender that may not begin one more negotiation. */
export async function checkNegotiationQuota(write: WriteContext): Promise<Refusal | undefined> {
  const { tx, settings, audit } = write
  const { openNegotiationsPerSender: maxStored, liveNegotiationsPerSender: maxLive } = settings.limits
  const { stored, live } = await tx.negotiations.tally(audit.actor, audit.atMs)
  if (stored >= maxStored)
    return { code: 'negotiation_limit', detail: `more than ${maxStored} open negotiations` }
  if (live < maxLive) return undefined
  return { code: 'negotiation_limit', detail: `more than ${maxLive} undecided offers and agreements` }
}

/** A negotiation's rounds are remembered for this long after its first message. */
const negotiationLifeMs = 7 * dayMs

/** Rounds count for each sender apart, so nobody can use up another's negotiation. */
export async function countRound(
  { tx, settings, audit }: WriteContext,
  message: JsonObject,
  maxRounds = settings.limits.negotiationRounds,
): Promise<Refusal | undefined> {
  const id = negotiationIdOf(message)
  if (id === undefined) return undefined
  const { openNegotiationsPerSender } = settings.limits
  const counter = { name: 'rounds', sender: audit.actor, subject: id }

  const isNew = (await tx.counters.read(counter, audit.atMs)) === undefined
  if (isNew && (await tx.counters.prune(counter, audit.atMs)) >= openNegotiationsPerSender) {
    return { code: 'negotiation_limit', detail: `more than ${openNegotiationsPerSender} open negotiations` }
  }
  return checkRoundCap(id, await tx.counters.increment(counter, audit.atMs, negotiationLifeMs), maxRounds)
}
