import {
  abbreviate,
  checkHardGate,
  type Incoming,
  type JsonObject,
  packetRefOf,
  type Receiver,
  type Refusal,
  type Reply,
  rejection,
  unknownRef,
} from '@a2a/core'
import { signMessage } from '@a2a/crypto'
import { resultFor } from '../lessons/result.ts'
import type { Parts } from '../parts.ts'
import type { TrialWorker } from '../trials/worker.ts'
import { type Arrival, processMessage } from './pipeline.ts'
import { readMessage, refusalForFailure } from './read-message.ts'
import { identifySender } from './sender.ts'

/** Bytes in, a signed reply out. It never throws, and never reveals why it failed inside. */
export function createReceiver(
  parts: Parts,
  worker: TrialWorker | undefined,
  admitsAnonymous: boolean,
): Receiver {
  const { settings, log } = parts

  async function answer(arrival: Arrival): Promise<Reply> {
    const outcome = await processMessage(parts, arrival)
    if (outcome.refusal) return refused(outcome.refusal, packetRefOf(arrival.message))
    if ('ack' in outcome) return { message: { ack: true, type: outcome.ack } }
    if ('result' in outcome) return { message: outcome.result }

    const result = resultFor(
      (await worker?.decisionOn(outcome.lesson, settings.trials.replyWaitMs)) ?? outcome.lesson,
    )
    const violation = checkHardGate(result)
    return violation ? refused(violation, result.packet_ref) : { message: result }
  }

  async function receive(message: JsonObject, { caller, context }: Incoming): Promise<Reply> {
    let signKey: string | undefined
    try {
      const sender = await identifySender(parts, message, caller, admitsAnonymous)
      signKey = sender.signKey
      return seal(await answer({ message, sender, context: sender.caller && context }), signKey)
    } catch (error) {
      return seal(refused(refusalForFailure(parts, error), packetRefOf(message)), signKey)
    }
  }

  function seal({ message, refusal }: Reply, signKey = settings.signKey): Reply {
    if ('status' in message) {
      const { packet_ref, status, reason } = message
      log.info({ packet_ref: abbreviate(packet_ref), status, reason }, 'answered')
    }
    return { message: signKey === undefined ? message : signMessage(message, signKey), refusal }
  }

  return {
    refuse: (refusal) => seal(refused(refusal)),

    async receive(incoming) {
      const { message, refusal } = readMessage(incoming.body)
      return refusal ? seal(refused(refusal)) : receive(message, incoming)
    },
  }
}

const refused = (refusal: Refusal, packetRef = unknownRef): Reply => ({
  message: rejection(refusal, packetRef),
  refusal,
})
