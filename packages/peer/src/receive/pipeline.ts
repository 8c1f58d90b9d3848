import {
  abbreviate,
  checkContent,
  checkHardGate,
  checkVersion,
  type JsonObject,
  messageKind,
  packetRefOf,
  type Refusal,
  reasonFor,
  rejection,
  type Screening,
  type Validation,
  validateMessage,
} from '@a2a/core'
import type { Lesson } from '../lessons/staleness.ts'
import { consultPolicy } from '../negotiation/policy.ts'
import { type Negotiated, takeNegotiation } from '../negotiation/receive.ts'
import { namesOf } from '../negotiation/refusals.ts'
import { type Change, change, type Parts } from '../parts.ts'
import { takeProfile, takeResult } from './acknowledge.ts'
import { admit } from './admit.ts'
import { queueRejection } from './rejections.ts'
import type { Sender } from './sender.ts'
import { checkTraffic, isRetryable, noteMessage } from './traffic.ts'

export type Arrival = {
  message: JsonObject
  sender: Sender
  /** What a paired peer sent beside the message. */
  context?: JsonObject
}

export type Outcome =
  | { refusal: Refusal }
  | Negotiated
  | (({ lesson: Lesson } | { ack: 'profile_ack' | 'result_ack' }) & { refusal?: undefined })

/**
 * The order of checks, for every transport and the feed. The first refusal decides. All that a message
 * changes is one transaction, which is on disk when this resolves.
 */
export async function processMessage(parts: Parts, arrival: Arrival): Promise<Outcome> {
  const { message, sender } = arrival
  const unheard = checkVersion(message) ?? sender.refusal
  if (unheard) return { refusal: unheard }

  // These two only compute, so they run before the store is locked. Their verdicts wait their turn.
  const flagged = checkContent(message)
  const checked = validateMessage(message)

  const outcome = await change(parts, sender.name, async (delivery): Promise<Outcome> => {
    const turnedAway = await checkTraffic(delivery, sender, message)
    if (turnedAway) return { refusal: turnedAway }

    const decided = await decide(delivery, arrival, flagged, checked)
    if (decided.refusal) await recordRefusal(delivery, arrival, decided.refusal)
    return decided
  })
  // A policy is the host's code and may be slow, so it runs once the offer is on disk and the lock is free.
  if ('forPolicy' in outcome && outcome.forPolicy) await consultPolicy(parts, outcome.forPolicy)
  return outcome
}

async function decide(
  delivery: Change,
  arrival: Arrival,
  flagged: Screening | undefined,
  checked: Validation,
): Promise<Outcome> {
  // A valid packet is stored even if it is flagged, so that the operator can see it.
  if (checked.kind === 'packet') return admit(delivery, { ...arrival, packet: checked.message, flagged })

  if (checked.kind === 'negotiation' || messageKind(arrival.message) === 'negotiation')
    return takeNegotiation(delivery, arrival, flagged, checked)

  // The hard gate comes before the schema, and so is read from a message that may not be valid.
  const refusal =
    flagged ?? (messageKind(arrival.message) === 'result' ? checkHardGate(arrival.message) : undefined)
  if (refusal) return { refusal }

  switch (checked.kind) {
    case undefined:
      return { refusal: checked.refusal }
    case 'profile':
      return takeProfile(delivery, arrival.sender, checked.message)
    case 'result':
      return takeResult(delivery, arrival, checked.message)
  }
}

async function recordRefusal(
  delivery: Change,
  { message, sender }: Arrival,
  refusal: Refusal,
): Promise<void> {
  const result = rejection(refusal, packetRefOf(message))
  await noteMessage(delivery, 'refused', {
    packet_ref: abbreviate(result.packet_ref),
    reason: reasonFor(refusal),
  })

  // What we pulled gets no reply, so its sender hears of the refusal through our outbox.
  const kind = messageKind(message)
  if (!sender.isPulled || kind === 'result' || isRetryable(refusal)) return
  const context = kind === 'negotiation' ? { refused: namesOf(message) } : undefined
  await queueRejection(delivery, sender.name, result, context)
}
