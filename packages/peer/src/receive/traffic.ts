import { checkRoundCap, type JsonObject, negotiationIdOf, type Refusal } from '@a2a/core'
import { checkNonceVerdict, checkStamp } from '@a2a/crypto'
import { noteKeys } from '../network/peers.ts'
import type { Change } from '../parts.ts'
import type { Sender } from './sender.ts'

const minuteMs = 60_000

/** How long a negotiation's rounds are remembered after its first message. */
const negotiationLifeMs = 7 * 24 * 60 * minuteMs

/** How far a signed request's time may be from ours, unless the replay window is wider. */
const signatureWindowSeconds = 300

/** Whether the same message may be taken later. */
export const isRetryable = ({ code }: Refusal): boolean =>
  code === 'rate_limited' || code === 'overloaded' || code === 'quota_exceeded'

/**
 * Spends the request's nonce and one unit of its sender's rate, or neither. A replay costs no rate,
 * or whoever captured one message could use up its sender's.
 */
export async function checkTraffic(
  delivery: Change,
  sender: Sender,
  message: JsonObject = {},
): Promise<Refusal | undefined> {
  const { tx, settings, nowMs } = delivery
  const limit = settings.limits.messagesPerSenderPerMinute
  const counter = Number.isFinite(limit) ? { name: 'messages', sender: sender.name } : undefined
  const sent = counter && (await tx.counters.read(counter, nowMs))
  if (sent && sent.value >= limit) {
    const retryAfterSeconds = Math.ceil((sent.expiresAtMs - nowMs) / 1000)
    return { code: 'rate_limited', detail: `more than ${limit} messages a minute`, retryAfterSeconds }
  }

  const replayed = await checkReplay(delivery, sender, message)
  if (replayed) return replayed
  if (counter) await tx.counters.increment(counter, nowMs, minuteMs)
  if (sender.caller && sender.caller.keys !== sender.peer?.keys)
    await noteKeys(delivery, sender.name, sender.caller.keys)
  return undefined
}

/** A paired peer's signature is always checked for replay, and a message's own stamp only under a window. */
async function checkReplay(
  { tx, settings, nowMs }: Change,
  { name, caller, isPulled }: Sender,
  message: JsonObject,
): Promise<Refusal | undefined> {
  const widest = Math.max(settings.replayWindowSeconds ?? 0, signatureWindowSeconds)
  const windowSeconds = caller ? widest : settings.replayWindowSeconds
  if (isPulled || windowSeconds === undefined) return undefined
  const { stamp, refusal } = checkStamp(caller ?? message, { windowSeconds, nowMs })
  if (refusal) return refusal
  // One table holds both kinds, so it forgets by the wider window.
  return checkNonceVerdict(
    await tx.nonces.remember(name, stamp, {
      windowSeconds: widest,
      nowMs,
      capacity: settings.limits.liveNonces,
    }),
  )
}

/** Rounds count for each sender apart, so nobody can use up another's negotiation. */
export async function countRound(
  { tx, settings, cause }: Change,
  message: JsonObject,
  maxRounds = settings.limits.negotiationRounds,
): Promise<Refusal | undefined> {
  const id = negotiationIdOf(message)
  if (id === undefined) return undefined
  const { openNegotiationsPerSender } = settings.limits
  const counter = { name: 'rounds', sender: cause.actor, subject: id }

  const isNew = (await tx.counters.read(counter, cause.atMs)) === undefined
  if (isNew && (await tx.counters.prune(counter, cause.atMs)) >= openNegotiationsPerSender) {
    return { code: 'negotiation_limit', detail: `more than ${openNegotiationsPerSender} open negotiations` }
  }
  return checkRoundCap(id, await tx.counters.increment(counter, cause.atMs, negotiationLifeMs), maxRounds)
}

/** Records a message that stored no lesson. No quota of bytes covers these, so they have a rate of their own. */
export async function noteMessage(
  { tx, settings, cause }: Change,
  kind: string,
  detail?: JsonObject,
  deltaId?: string,
): Promise<void> {
  const limit = settings.limits.eventsPerSenderPerHour
  const count = await tx.counters.increment(
    { name: 'events', sender: cause.actor },
    cause.atMs,
    60 * minuteMs,
  )
  if (count <= limit) await tx.events.append({ ...cause, kind, detail, deltaId })
  else if (count === limit + 1)
    await tx.events.append({ ...cause, kind: 'events_suspended', detail: { limit } })
}
