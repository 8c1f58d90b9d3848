import type { Receiver } from '@a2a/core'
import type { HttpRequest, HttpResponse } from '../http.ts'
import { checkedSite, type Site } from './site.ts'

export type HandlerOptions = Site & {
  /** Hears what the receiver or a route throws, which the sender never sees. */
  onError?(error: unknown): void
}

/**
 * What `listen` serves, with no port. A request's `url` is absolute, or a path beside a Host header.
 *
 * @throws A2AError `invalid_option` or `invalid_url`.
 */
export function createHandler(
  receiver: Receiver,
  options: HandlerOptions = {},
): (request: HttpRequest) => Promise<HttpResponse> {
  const site = checkedSite(options)
  // Loaded on first use, so that a program that only sends does not pay for the server.
  const load = async () => (await import('./portless.ts')).servePortless(receiver, site, options.onError)
  let loaded: ReturnType<typeof load> | undefined
  return async (request) => {
    loaded ??= load()
    return (await loaded)(request)
  }
}
