import type { Receiver } from '@a2a/core'
import { flattenHeaders, type HttpRequest, type HttpResponse } from '../http.ts'
import { headersOf } from './answer.ts'
import type { RequestHead } from './head.ts'
import { createResponder, safeReporter } from './responder.ts'
import { createRouter } from './routes.ts'
import type { RoutingOptions } from './site.ts'

export function createInProcessHandler(
  receiver: Receiver,
  site: RoutingOptions,
  onError?: (error: unknown) => void,
): (request: HttpRequest) => Promise<HttpResponse> {
  const route = createRouter(createResponder(receiver, safeReporter(onError)), site)
  return async (request) => {
    const routed = route(headOf(request))
    const answer = await (typeof routed === 'function' ? routed(request.body) : routed)
    const body = Buffer.from(request.method === 'HEAD' ? '' : answer.body)
    return { status: answer.status, headers: flattenHeaders(headersOf(answer)), body }
  }
}

function headOf({ method, url, headers: given, body }: HttpRequest): RequestHead {
  const headers = flattenHeaders(given)
  // The body is here already, so its real length counts and not the one that it claims.
  headers['content-length'] = String(body.length)
  // With no socket to look at, the sender could be anywhere.
  const isLocal = false
  if (!URL.canParse(url)) return { scheme: 'http', method, path: url, headers, isLocal }
  const { protocol, host, pathname, search } = new URL(url)
  return {
    scheme: protocol.slice(0, -1),
    method,
    path: pathname + search,
    headers: { ...headers, host },
    isLocal,
  }
}
