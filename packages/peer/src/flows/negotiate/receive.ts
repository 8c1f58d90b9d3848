import type { StoredNegotiation } from '@a2a/absorption-store'
import {
  type AbsorptionResult,
  abbreviate,
  type JsonObject,
  type JsonValue,
  type NegotiationMessage,
  packetRefOf,
  type Refusal,
  type ScreenRefusal,
  unknownRef,
  type Validation,
} from '@a2a/core'
import { checkCoreConstraints, isOffer, isRepeatedMessage, negotiationKey } from '@a2a/negotiation'
import { maxNameLength } from '../../context/limits.ts'
import { recordMessage } from '../../context/record-message.ts'
import type { ReadContext, WriteContext } from '../../context/services.ts'
import { checkNegotiationQuota, checkNegotiationRate, countRound } from '../../features/negotiation/guards.ts'
import { findNegotiation } from '../../features/negotiation/locate.ts'
import type { Lesson } from '../../model/lessons/lesson.ts'
import { findLesson } from '../../model/lessons/lookup.ts'
import type { ReceivedMessage } from '../../model/peers/sender.ts'
import { advanceNegotiation, newStoredNegotiation } from './advance.ts'
import { rejectPacketsInOffer } from './refusals.ts'

/** The reply to a message that was taken is the result for its offered packet, or stands in for one. */
export type NegotiationOutcome = ({ lesson: Lesson } | { result: AbsorptionResult }) & {
  /** This is the id of the negotiation, if the policy has yet to be asked. */
  forPolicy?: string
  refusal?: undefined
}

type Answer = NegotiationOutcome | { refusal: Refusal }

/** Only a known peer negotiates: under a policy, or in a negotiation that is here already, such as one we began. */
export async function receiveNegotiation(
  write: WriteContext,
  received: ReceivedMessage,
  flagged: ScreenRefusal | undefined,
  checked: Validation,
): Promise<Answer> {
  const { settings } = write
  // The peer is read again under the lock, so that no agreement can begin after a removal.
  const current = received.sender.peer && (await write.read.peers.get(received.sender.name))
  const peer = current?.is_removed ? undefined : current
  const message = checked.kind === 'negotiation' ? checked.message : undefined
  const known = peer && message && (await findNegotiation(write, peer.name, message))

  if (!peer || !message || !(known || settings.policy)) {
    const limited = await checkLimits(write, received.message)
    const detail = settings.policy
      ? 'this peer negotiates only with the peers that it knows'
      : 'this peer has no policy for negotiating'
    const refusal =
      flagged ??
      limited ??
      checkCoreConstraints(received.message, settings.coreConstraints) ??
      checked.refusal
    return { refusal: refusal ?? { code: 'negotiation_unsupported', detail } }
  }

  const answer = await negotiate(write, received, { message, known, flagged })
  if (answer.refusal) await rejectPacketsInOffer(write, peer.name, message, answer.refusal)
  return answer
}

type Move = { message: NegotiationMessage; known?: StoredNegotiation; flagged?: ScreenRefusal }

async function negotiate(
  write: WriteContext,
  { sender, context = {} }: ReceivedMessage,
  { message, known, flagged }: Move,
): Promise<Answer> {
  // A lost reply or a held-up feed brings a message again, and that must cost its sender nothing.
  const isRepeated = known !== undefined && isRepeatedMessage(known.state, message)
  const limited = isRepeated ? undefined : await checkLimits(write, message, known)
  const turnedAway = flagged ?? limited ?? (known ? undefined : await checkNegotiationQuota(write))
  if (turnedAway) return { refusal: turnedAway }

  const times = { deadline: timeIn(context.deadline), decidedAt: timeIn(context.decided_at) }
  const { negotiation, refusal } = await advanceNegotiation(
    write,
    known ?? newStoredNegotiation(write, sender.name, negotiationKey(message)),
    { type: 'received', message, context: times },
    { context, isPulled: sender.isPulled },
  )
  if (refusal) return { refusal }
  if (isRepeated) await recordMessage(write, { kind: 'repeated', detail: { negotiation: negotiation.id } })
  const reply = await replyTo(write, negotiation, message)
  return { ...reply, ...(negotiation.is_policy_due && { forPolicy: negotiation.id }) }
}

/** The round cap bounds a negotiation that is under way, so the rate never strands an answer. */
async function checkLimits(
  write: WriteContext,
  message: JsonObject,
  known?: StoredNegotiation,
): Promise<Refusal | undefined> {
  const tooFast = write.settings.policy && (await checkNegotiationRate(write))
  return (await countRound(write, message, known?.state.maxRounds)) ?? (known ? undefined : tooFast)
}

const timeIn = (value: JsonValue | undefined): number | undefined =>
  typeof value === 'number' ? value : undefined

async function replyTo(
  view: ReadContext,
  { packets }: StoredNegotiation,
  message: NegotiationMessage,
): Promise<NegotiationOutcome> {
  const offered = isOffer(message) ? message.offered_packet : undefined
  const id = offered && abbreviate(offered.id, maxNameLength)
  const taken = packets.findLast((packet) => packet.slot === 'offered' && packet.id === id)
  if (taken?.delta_id) return { lesson: await findLesson(view, taken.delta_id) }
  if (taken)
    return { result: { packet_ref: packetRefOf(message), status: 'rejected', reason: taken.refusal } }
  const reason = 'isolated: the message was taken; any decision follows as a message of its own'
  return { result: { packet_ref: unknownRef, status: 'isolated', reason } }
}
