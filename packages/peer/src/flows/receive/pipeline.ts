import type { RecordedEvent } from '@a2a/absorption-store'
import { checkHardGate, checkVersion, messageKind, packetRefOf, rejection } from '@a2a/core'
import type { Uses, WriteContext } from '../../context/services.ts'
import { admitPacket } from '../../features/admission/admit.ts'
import { stepsOfMessage } from '../../model/authority/steps.ts'
import { isRetryable, isStillHeld } from '../../model/peers/held-items.ts'
import { lacksAuthority } from '../../model/peers/presented-grant.ts'
import { queueRejection } from '../../model/peers/queue-rejection.ts'
import type { ReceivedMessage } from '../../model/peers/sender.ts'
import { consultPolicy } from '../negotiate/policy.ts'
import { receiveNegotiation } from '../negotiate/receive.ts'
import { negotiationIdsOf } from '../negotiate/refusals.ts'
import { receiveProfile, receiveResult } from './acknowledge.ts'
import { decideRequest, type RefusedRequest, refuseRequest } from './decide-request.ts'
import type { MessageOutcome } from './outcome.ts'
import { type PreparedMessage, prepareMessage } from './prepare-message.ts'

/**
 * The order of checks, for every transport and the feed. The first refusal decides. All that a message
 * changes is one transaction, which is on disk when this resolves.
 */
export async function processMessage(
  services: Uses<'store' | 'transact' | 'writeContext' | 'settings' | 'refusals' | 'consultations' | 'log'>,
  received: ReceivedMessage,
): Promise<MessageOutcome & { record?: string }> {
  const { message, sender, digest } = received
  const steps = stepsOfMessage(message)
  const action = steps?.action ?? 'a2a.profile'
  const asked = { sender, action, digest, steps, message }
  const unheard = checkVersion(message) ?? sender.refusal
  if (unheard) return queueIfPulled(services, received, await refuseRequest(services, asked, unheard))

  const prepared = prepareMessage(received)
  const lesson = prepared.packet && { id: packetRefOf(message), contentDigest: prepared.packet.contentDigest }
  const outcome = await decideRequest<MessageOutcome>(
    services,
    { sender, action, digest, steps, message, lesson },
    (write) => decide(write, received, prepared),
    recordOf,
  )
  if (outcome.refusal) return queueIfPulled(services, received, outcome)
  // A policy is the host's code and may be slow, so it runs once the offer is on disk and the lock is free.
  if ('forPolicy' in outcome && outcome.forPolicy) await consultPolicy(services, outcome.forPolicy)
  return outcome
}

async function decide(
  write: WriteContext,
  received: ReceivedMessage,
  { flagged, checked, packet: prepared }: PreparedMessage,
): Promise<MessageOutcome> {
  // A valid packet is stored even if it is flagged, so that the operator can see it.
  if (checked.kind === 'packet')
    return admitPacket(write, {
      sender: received.sender,
      context: received.context,
      verifiedEnvelope: received.verifiedEnvelope,
      packet: checked.message,
      flagged,
      prepared,
    })

  if (checked.kind === 'negotiation' || messageKind(received.message) === 'negotiation')
    return receiveNegotiation(write, received, flagged, checked)

  // The hard gate comes before the schema, and so is read from a message that may not be valid.
  const refusal =
    flagged ?? (messageKind(received.message) === 'result' ? checkHardGate(received.message) : undefined)
  if (refusal) return { refusal }

  switch (checked.kind) {
    case undefined:
      return { refusal: checked.refusal }
    case 'profile':
      return receiveProfile(write, received.sender, checked.message)
    case 'result':
      return receiveResult(write, received, checked.message)
  }
}

/** A message can change several lessons. The sender gets the last word on its own, or else the last word of all. */
function recordOf(outcome: MessageOutcome, events: readonly RecordedEvent[]): string | undefined {
  const refused = events.findLast(({ kind }) => kind === 'refused')
  if (outcome.refusal || refused) return refused?.record
  const deltaId = 'lesson' in outcome ? outcome.lesson.delta_id : undefined
  return (events.findLast((event) => event.deltaId === deltaId) ?? events.at(-1))?.record
}

/** What we pulled gets no reply, so its sender hears of the refusal through our outbox. */
async function queueIfPulled(
  services: Uses<'transact'>,
  { message, sender }: ReceivedMessage,
  { refusal, record }: RefusedRequest,
) {
  const kind = messageKind(message)
  const needsAuthority = lacksAuthority(refusal.code)
  const isNews =
    (kind === 'packet' || needsAuthority || !isRetryable(refusal)) && !isStillHeld(sender, refusal)
  if (sender.isPulled && kind !== 'result' && isNews) {
    const context =
      kind === 'negotiation' && !needsAuthority ? { refused: negotiationIdsOf(message) } : undefined
    const result = rejection(refusal, packetRefOf(message))
    await services.transact(sender.name, (write) =>
      queueRejection(write, sender.name, result, context, record),
    )
  }
  return { refusal, record }
}
