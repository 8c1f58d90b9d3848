import { checkRoundCap, type JsonObject, negotiationIdOf, type Refusal } from '@a2a/core'
import { checkNonceVerdict, checkStamp } from '@a2a/crypto'
import type { Change } from '../parts.ts'

const minuteMs = 60_000

/** How long a negotiation's rounds are remembered after its first message. */
const negotiationLifeMs = 7 * 24 * 60 * minuteMs

/**
 * Spends the message's nonce and one unit of its sender's rate, or neither. A replay costs no rate,
 * or whoever captured one message could use up its sender's.
 */
export async function checkTraffic(delivery: Change, message: JsonObject): Promise<Refusal | undefined> {
  const { tx, settings, cause } = delivery
  const limit = settings.limits.messagesPerSenderPerMinute
  if (limit === Number.POSITIVE_INFINITY) return checkReplay(delivery, message)

  const counter = { name: 'messages', sender: cause.actor }
  const sent = await tx.counters.read(counter, cause.atMs)
  if (sent && sent.value >= limit) {
    const retryAfterSeconds = Math.ceil((sent.expiresAtMs - cause.atMs) / 1000)
    return { code: 'rate_limited', detail: `more than ${limit} messages a minute`, retryAfterSeconds }
  }
  const replayed = await checkReplay(delivery, message)
  if (!replayed) await tx.counters.increment(counter, cause.atMs, minuteMs)
  return replayed
}

async function checkReplay(
  { tx, settings, cause }: Change,
  message: JsonObject,
): Promise<Refusal | undefined> {
  if (settings.replayWindowSeconds === undefined) return undefined
  const window = { windowSeconds: settings.replayWindowSeconds, nowMs: cause.atMs }
  const { stamp, refusal } = checkStamp(message, window)
  if (refusal) return refusal
  return checkNonceVerdict(
    await tx.nonces.remember(cause.actor, stamp, { ...window, capacity: settings.limits.liveNonces }),
  )
}

/** Rounds count for each sender apart, so nobody can use up another's negotiation. */
export async function countRound(
  { tx, settings, cause }: Change,
  message: JsonObject,
): Promise<Refusal | undefined> {
  const id = negotiationIdOf(message)
  if (id === undefined) return undefined
  const { negotiationRounds, openNegotiationsPerSender } = settings.limits
  const counter = { name: 'rounds', sender: cause.actor, subject: id }

  const isNew = (await tx.counters.read(counter, cause.atMs)) === undefined
  if (isNew && (await tx.counters.prune(counter, cause.atMs)) >= openNegotiationsPerSender) {
    return { code: 'negotiation_limit', detail: `more than ${openNegotiationsPerSender} open negotiations` }
  }
  return checkRoundCap(
    id,
    await tx.counters.increment(counter, cause.atMs, negotiationLifeMs),
    negotiationRounds,
  )
}

/** Records a message that stored no lesson. No quota of bytes covers these, so they have a rate of their own. */
export async function noteMessage(
  { tx, settings, cause }: Change,
  kind: string,
  detail?: JsonObject,
): Promise<void> {
  const limit = settings.limits.eventsPerSenderPerHour
  const count = await tx.counters.increment(
    { name: 'events', sender: cause.actor },
    cause.atMs,
    60 * minuteMs,
  )
  if (count <= limit) await tx.events.append({ ...cause, kind, detail })
  else if (count === limit + 1)
    await tx.events.append({ ...cause, kind: 'events_suspended', detail: { limit } })
}
