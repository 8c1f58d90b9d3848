import {
  type Incoming,
  isJsonObject,
  packetRefOf,
  parseJson,
  type Receiver,
  type Refusal,
  rejection,
  unknownRef,
} from '@a2a/core'
import { decisionHeader } from '../headers.ts'
import { type Answer, answerFor, answerWith } from './answer.ts'
import type { Route } from './site.ts'

/** Wraps a receiver so that it answers in HTTP and never throws. */
export type Responder = {
  receive(incoming: Incoming): Promise<Answer>
  handle(route: Route, request: Parameters<Route['handle']>[0]): Promise<Answer>
  refuse(refusal: Refusal): Promise<Answer>
  /** Reports `error`, and gives a 500 that says nothing of it. */
  fail(error: unknown, refusal: Omit<Refusal, 'code'>): Promise<Answer>
}

export function safeReporter(onError?: (error: unknown) => void): (error: unknown) => void {
  return (error) => {
    try {
      onError?.(error)
    } catch {
      // A broken logger must not cost a sender its reply.
    }
  }
}

export function createResponder(receiver: Receiver, report: (error: unknown) => void): Responder {
  async function refuse(refusal: Refusal): Promise<Answer> {
    try {
      return answerFor(await receiver.refuse(refusal))
    } catch (error) {
      report(error)
      return answerFor({ message: rejection(refusal, unknownRef), refusal })
    }
  }

  const fail: Responder['fail'] = (error, refusal) => {
    report(error)
    return refuse({ code: 'internal_error', ...refusal })
  }

  const receive: Responder['receive'] = async (incoming) => {
    try {
      return answerFor(await receiver.receive(incoming))
    } catch (error) {
      return fail(error, { detail: 'message handler failed', packetRef: refIn(incoming.body) })
    }
  }

  const handle: Responder['handle'] = async (route, request) => {
    try {
      const reply = await route.handle(request)
      if ('message' in reply) return answerFor(reply)
      if ('refusal' in reply) return refuse(reply.refusal)
      const { value, headers, record } = reply
      return answerWith(value, record === undefined ? headers : { ...headers, [decisionHeader]: record })
    } catch (error) {
      return fail(error, { detail: 'request handler failed' })
    }
  }

  return { receive, handle, refuse, fail }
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
