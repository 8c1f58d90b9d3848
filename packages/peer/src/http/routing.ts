import { sha256 } from '@a2a/audit'
import { type Incoming, type JsonObject, rejection, unknownRef } from '@a2a/core'
import type { Route, RouteReply } from '@a2a/transport-http'
import type { Uses } from '../context/services.ts'
import type { RefusedRequest } from '../flows/receive/decide-request.ts'
import { readMessage, refusalForFailure } from '../flows/receive/read-message.ts'

/** This is a request to one of the routes beside the base protocol's. `digest` is the digest of its body. */
export type RouteRequest = Incoming & { message: JsonObject; digest: string }

/** A refusal that is returned has been recorded, or counted. */
export type RouteAnswer = { value: JsonObject; record?: string; refusal?: undefined } | RefusedRequest

export function documentRoute(path: string, read: () => JsonObject): Route {
  return { method: 'GET', path, handle: async () => ({ value: read() }) }
}

export function callRoute(
  services: Uses<'backlog' | 'log'>,
  path: string,
  answer: (call: RouteRequest) => Promise<RouteAnswer>,
): Route {
  async function handle(incoming: Incoming): Promise<RouteReply> {
    const { message, refusal } = readMessage(incoming.body)
    if (refusal) return { refusal }
    let leaveBacklog: (() => void) | undefined
    try {
      leaveBacklog = services.backlog.enter(incoming.body.length)
      const answered = await answer({ ...incoming, message, digest: sha256(incoming.body) })
      return answered.refusal
        ? { ...answered, message: rejection(answered.refusal, unknownRef) }
        : { value: answered.value, record: answered.record }
    } catch (error) {
      return { refusal: refusalForFailure(services, error) }
    } finally {
      leaveBacklog?.()
    }
  }
  return { method: 'POST', path, handle }
}
