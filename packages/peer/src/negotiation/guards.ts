import type { Refusal } from '@a2a/core'
import { minuteMs } from '../durations.ts'
import type { Change } from '../parts.ts'

/** Counts by sender alone, so a new `negotiation_id` gains nothing. Refused messages count too. */
export async function checkNegotiationRate({ tx, settings, cause }: Change): Promise<Refusal | undefined> {
  const limit = settings.limits.negotiationMessagesPerSenderPerMinute
  const counter = { name: 'negotiation_messages', sender: cause.actor }
  if ((await tx.counters.increment(counter, cause.atMs, minuteMs)) <= limit) return undefined
  return { code: 'negotiation_limit', detail: 'peer rate limit exceeded' }
}

/** Whether the sender may begin one more negotiation. */
export async function checkRoom({ tx, settings, cause }: Change): Promise<Refusal | undefined> {
  const { openNegotiationsPerSender: maxStored, liveNegotiationsPerSender: maxLive } = settings.limits
  const { stored, live } = await tx.negotiations.tally(cause.actor, cause.atMs)
  if (stored >= maxStored)
    return { code: 'negotiation_limit', detail: `more than ${maxStored} open negotiations` }
  if (live < maxLive) return undefined
  return { code: 'negotiation_limit', detail: `more than ${maxLive} undecided offers and agreements` }
}
