import {
  A2AError,
  type AbsorptionResult,
  type Ack,
  type JsonObject,
  type ProtocolVersion,
  type Redaction,
  redactForSharing,
} from '@a2a/core'
import { actors } from '../context/actors.ts'
import { readPeerResult } from '../context/reason-code.ts'
import type { OutboundServices } from '../context/services.ts'
import { markAsSent } from '../features/sharing/before-sending.ts'
import { hopBudgetForOperator, offerForOperator } from '../features/sharing/share.ts'
import { recordReply, verdictTextOf } from '../features/sharing/verdicts.ts'
import { askWithAuthority, type PresentGrantOptions } from '../model/authority/ask.ts'
import { stepsOfMessage } from '../model/authority/steps.ts'
import { outgoingPacket } from '../model/lessons/envelope.ts'
import type { Lesson } from '../model/lessons/lesson.ts'
import { findLesson } from '../model/lessons/lookup.ts'
import { downgradeToV03 } from '../model/peers/downgrade.ts'
import { whyUnwanted } from '../model/peers/profile.ts'
import { type AddressedPeer, findRemotePeer, peerAt } from '../model/peers/remote-peer.ts'
import { postMessage } from './sync/send-items.ts'

export type SendOptions = PresentGrantOptions & {
  /** A peer's name, or a base URL. */
  to: string
  /** Signs for a URL that is no known peer's. Default: this peer's own key. */
  signKey?: string
  /** With `0.3`, a message to a URL that is no known peer's leaves out what a v0.3 peer would refuse. */
  protocol?: ProtocolVersion
  /** Hears what was removed from the message before it left, if anything was. */
  onRedacted?(removed: Redaction[]): void
}

export async function sendMessage(
  services: OutboundServices,
  message: JsonObject,
  options: SendOptions,
): Promise<AbsorptionResult | Ack> {
  const { value, removed } = redactForSharing(message, services.settings)
  return transmit(services, await peerAt(services, options.to), { message: value, removed }, options)
}

/** Sends a stored lesson now, and notes the answer. Unlike `share`, it queues nothing if that fails. */
export async function sendLesson(
  services: OutboundServices,
  which: Lesson | string,
  options: SendOptions,
): Promise<AbsorptionResult> {
  const peer = await peerAt(services, options.to)
  const { lesson, share, outgoing } = await services.transact(actors.local, async (write) => {
    const lesson = await findLesson(write, typeof which === 'string' ? which : which.delta_id)
    const why = whyUnwanted(write.settings, lesson.packet, peer)
    if (why) throw new A2AError('not_shareable', `${lesson.delta_id} was not sent: ${why}`)
    const share = peer && (await markAsSent(write, await offerForOperator(write, lesson, peer)))
    return {
      lesson,
      share,
      outgoing: outgoingPacket(write, lesson, share ?? (await hopBudgetForOperator(write, lesson))),
    }
  })

  // The client lets nothing but a result through as the answer to a packet.
  const result = (await transmit(services, peer, outgoing, options)) as AbsorptionResult
  await services.transact(share?.peer ?? actors.local, async (write) => {
    if (share) return recordReply(write, share, readPeerResult(result))
    const detail = {
      to: options.to,
      status: result.status,
      said: await verdictTextOf(write, lesson.delta_id, result),
    }
    return write.tx.events.append({ ...write.audit, kind: 'sent', deltaId: lesson.delta_id, detail })
  })
  return result
}

type Leaving = { message: JsonObject; context?: JsonObject; removed: Redaction[] }

async function transmit(
  services: OutboundServices,
  peer: AddressedPeer | undefined,
  leaving: Leaving,
  options: SendOptions,
): Promise<AbsorptionResult | Ack> {
  const { to, signKey = services.settings.signKey, protocol, onRedacted, grant, signal } = options
  const asking = { grant, consentFrom: options.consentFrom, onConsent: options.onConsent, signal }
  if (leaving.removed.length > 0) onRedacted?.(leaving.removed)
  if (peer && (grant === undefined || peer.fingerprint !== undefined))
    return postMessage(services, peer, leaving, asking)

  // A proof names its verifier, so the address has to say whose it is.
  const remote = grant === undefined ? undefined : await findRemotePeer(services, to)
  const message = protocol === '0.3' ? downgradeToV03(leaving.message) : leaving.message
  const request = { ...asking, of: remote ?? { name: to }, steps: stepsOfMessage(message) }
  const keys = { signKey: peer?.shared_key ?? signKey, pairing: remote?.pairing }
  const { answer } = await askWithAuthority(services, request, (shown) =>
    services.client.send(peer?.url ?? to, message, { ...keys, ...shown, signal }),
  )
  return answer
}
