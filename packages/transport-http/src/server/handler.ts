import type { Receiver } from '@a2a/core'
import type { HttpRequest, HttpResponse } from '../http.ts'
import { checkRoutingOptions, type RoutingOptions } from './site.ts'

export type HandlerOptions = RoutingOptions & {
  /** Receives whatever the receiver or a route throws. The sender never sees it. */
  onError?(error: unknown): void
}

/**
 * Serves what `listen` serves, without a port. A request's `url` is either absolute, or a path with a Host header.
 *
 * @throws A2AError `invalid_option` or `invalid_url`.
 */
export function createHandler(
  receiver: Receiver,
  options: HandlerOptions = {},
): (request: HttpRequest) => Promise<HttpResponse> {
  const site = checkRoutingOptions(options)
  // The import is dynamic, so a program that only sends does not load the server.
  const load = async () =>
    (await import('./in-process.ts')).createInProcessHandler(receiver, site, options.onError)
  let loaded: ReturnType<typeof load> | undefined
  return async (request) => {
    loaded ??= load()
    return (await loaded)(request)
  }
}
