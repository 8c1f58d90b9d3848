import {
  abbreviate,
  checkHardGate,
  errorMessage,
  isA2AError,
  isJsonObject,
  type JsonObject,
  packetRefOf,
  parseJson,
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
import { processMessage } from './pipeline.ts'

const storeUnavailable: Refusal = {
  code: 'overloaded',
  detail: 'the store cannot be written now',
  retryAfterSeconds: 5,
}
const internalError: Refusal = { code: 'internal_error', detail: 'message handler failed' }

/** Bytes in, a signed reply out. It never throws, and never reveals why it failed inside. */
export function createReceiver(parts: Parts, worker: TrialWorker | undefined): Receiver {
  const { settings, log } = parts

  function reply(message: Reply['message'], refusal?: Refusal): Reply {
    if ('status' in message) {
      const { packet_ref, status, reason } = message
      log.info({ packet_ref: abbreviate(packet_ref), status, reason }, 'answered')
    }
    return {
      message: settings.signKey === undefined ? message : signMessage(message, settings.signKey),
      refusal,
    }
  }

  const refuse = (refusal: Refusal, packetRef = unknownRef): Reply =>
    reply(rejection(refusal, packetRef), refusal)

  async function answer(message: JsonObject): Promise<Reply> {
    const outcome = await processMessage(parts, message)
    if ('ack' in outcome) return reply({ ack: true, type: outcome.ack })
    if (outcome.refusal) return refuse(outcome.refusal, packetRefOf(message))

    const result = resultFor(
      (await worker?.decisionOn(outcome.lesson, settings.trials.replyWaitMs)) ?? outcome.lesson,
    )
    const violation = checkHardGate(result)
    return violation ? refuse(violation, result.packet_ref) : reply(result)
  }

  return {
    refuse: (refusal) => refuse(refusal),

    async receive({ body }) {
      const { message, refusal } = readMessage(body)
      if (refusal) return refuse(refusal)
      try {
        return await answer(message)
      } catch (error) {
        log.error({ err: error }, 'could not handle a message')
        return refuse(
          isA2AError(error, 'store_unavailable') ? storeUnavailable : internalError,
          packetRefOf(message),
        )
      }
    },
  }
}

function readMessage(
  body: Uint8Array,
): { message: JsonObject; refusal?: undefined } | { message?: undefined; refusal: Refusal } {
  try {
    const message = parseJson(body)
    return isJsonObject(message)
      ? { message }
      : { refusal: { code: 'invalid_json', detail: 'the body is not an object' } }
  } catch (error) {
    return { refusal: { code: 'invalid_json', detail: errorMessage(error) } }
  }
}
