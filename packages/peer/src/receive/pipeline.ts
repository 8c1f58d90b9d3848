import {
  abbreviate,
  checkContent,
  checkCoreConstraints,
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
import { digestOf } from '@a2a/crypto'
import type { Lesson } from '../lessons/staleness.ts'
import { maxNameLength } from '../limits.ts'
import { type Change, change, type Parts } from '../parts.ts'
import { takeProfile, takeResult } from './acknowledge.ts'
import { admit } from './admit.ts'
import type { Sender } from './sender.ts'
import { checkTraffic, countRound, isRetryable, noteMessage } from './traffic.ts'

/** A peer that never takes its refusals must not grow our outbox with them. */
const maxOutboxForRefusals = 10_000

export type Arrival = {
  message: JsonObject
  sender: Sender
  /** What a paired peer sent beside the message. */
  context?: JsonObject
}

export type Outcome =
  | { refusal: Refusal }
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

  return change(parts, sender.name, async (delivery) => {
    const turnedAway = await checkTraffic(delivery, sender, message)
    if (turnedAway) return { refusal: turnedAway }

    const outcome = await decide(delivery, arrival, flagged, checked)
    if (outcome.refusal) await recordRefusal(delivery, arrival, outcome.refusal)
    return outcome
  })
}

async function decide(
  delivery: Change,
  arrival: Arrival,
  flagged: Screening | undefined,
  checked: Validation,
): Promise<Outcome> {
  // A valid packet is stored even if it is flagged, so that the operator can see it.
  if (checked.kind === 'packet') return admit(delivery, { ...arrival, packet: checked.message, flagged })

  const broken = await checkRulesOfKind(delivery, arrival.message)
  const refusal = flagged ?? broken
  if (refusal) return { refusal }

  switch (checked.kind) {
    case undefined:
      return { refusal: checked.refusal }
    case 'profile':
      return takeProfile(delivery, arrival.sender, checked.message)
    case 'result':
      return takeResult(delivery, arrival, checked.message)
    case 'negotiation':
      return {
        refusal: { code: 'negotiation_unsupported', detail: 'this peer has no policy for negotiating' },
      }
  }
}

/** The rules that come before the schema, and so are read from a message that may not be valid. */
async function checkRulesOfKind(delivery: Change, message: JsonObject): Promise<Refusal | undefined> {
  switch (messageKind(message)) {
    case 'negotiation':
      return (
        (await countRound(delivery, message)) ??
        checkCoreConstraints(message, delivery.settings.coreConstraints)
      )
    case 'result':
      return checkHardGate(message)
    default:
      return undefined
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
  const isOwed = sender.isPulled && messageKind(message) !== 'result' && !isRetryable(refusal)
  if (isOwed && (await delivery.tx.outbox.count(sender.name)) < maxOutboxForRefusals) {
    await delivery.tx.outbox.add({
      peer: sender.name,
      kind: 'message',
      subject: digestOf(result.packet_ref),
      body: { message: { ...result, packet_ref: abbreviate(result.packet_ref, maxNameLength) } },
    })
  }
}
