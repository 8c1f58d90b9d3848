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
  type ValidMessage,
  validateMessage,
} from '@a2a/core'
import { type Change, change, type Parts } from '../parts.ts'
import { type Admission, admit } from './admit.ts'
import { identifySender } from './sender.ts'
import { checkTraffic, countRound, noteMessage } from './traffic.ts'

export type Outcome = Admission | { ack: 'profile_ack' | 'result_ack' }

/**
 * The order of checks, for every transport. The first refusal decides. All that a message changes is one
 * transaction, which is on disk when this resolves.
 */
export async function processMessage(parts: Parts, message: JsonObject): Promise<Outcome> {
  const unsupported = checkVersion(message)
  if (unsupported) return { refusal: unsupported }

  const sender = identifySender(message, parts.settings)
  if (sender === undefined) return { refusal: { code: 'bad_signature' } }

  // These two only compute, so they run before the store is locked. Their verdicts wait their turn below.
  const flagged = checkContent(message)
  const checked = validateMessage(message)

  return change(parts, sender, async (delivery) => {
    const turnedAway = await checkTraffic(delivery, message)
    if (turnedAway) return { refusal: turnedAway }

    const broken = await checkRulesOfKind(delivery, message)
    const outcome: Outcome =
      checked.kind === 'packet'
        ? await admit(delivery, checked.message, flagged)
        : await answerOther(delivery, flagged ?? broken, checked)

    if ('refusal' in outcome && outcome.refusal) await recordRefusal(delivery, message, outcome.refusal)
    return outcome
  })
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

async function answerOther(
  delivery: Change,
  refusal: Refusal | undefined,
  checked: Exclude<ValidMessage, { kind: 'packet' }> | { kind?: undefined; refusal: Refusal },
): Promise<Outcome> {
  if (refusal) return { refusal }
  switch (checked.kind) {
    case undefined:
      return { refusal: checked.refusal }
    case 'negotiation':
      return {
        refusal: { code: 'negotiation_unsupported', detail: 'this peer has no policy for negotiating' },
      }
    case 'profile':
      await noteMessage(delivery, 'profile_received')
      return { ack: 'profile_ack' }
    case 'result': {
      const { packet_ref, status } = checked.message
      await noteMessage(delivery, 'result_received', { packet_ref: abbreviate(packet_ref), status })
      return { ack: 'result_ack' }
    }
  }
}

function recordRefusal(delivery: Change, message: JsonObject, refusal: Refusal): Promise<void> {
  const packetRef = abbreviate(refusal.packetRef ?? packetRefOf(message))
  return noteMessage(delivery, 'refused', { packet_ref: packetRef, reason: reasonFor(refusal) })
}
