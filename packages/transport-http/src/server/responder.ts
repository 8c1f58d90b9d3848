import {
  isJsonObject,
  packetRefOf,
  parseJson,
  type Receiver,
  type Refusal,
  rejection,
  unknownRef,
} from '@a2a/core'
import { type Answer, answerFor } from './answer.ts'

/** A receiver that answers in HTTP and never throws. */
export type Responder = {
  receive(body: Uint8Array): Promise<Answer>
  refuse(refusal: Refusal): Answer
}

export function createResponder(receiver: Receiver, report: (error: unknown) => void): Responder {
  function refuse(refusal: Refusal): Answer {
    try {
      return answerFor(receiver.refuse(refusal))
    } catch (error) {
      report(error)
      return answerFor({ message: rejection(refusal, unknownRef), refusal })
    }
  }

  async function receive(body: Uint8Array): Promise<Answer> {
    try {
      return answerFor(await receiver.receive({ body }))
    } catch (error) {
      report(error)
      return refuse({ code: 'internal_error', detail: 'message handler failed', packetRef: refIn(body) })
    }
  }

  return { receive, refuse }
}

/** The protocol wants a 500 to carry the request's ref. */
function refIn(body: Uint8Array): string {
  try {
    const message = parseJson(body)
    return isJsonObject(message) ? packetRefOf(message) : unknownRef
  } catch {
    return unknownRef
  }
}
