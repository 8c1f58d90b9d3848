import type { Refusal } from '@a2a/core'
import { credentialsIn } from '../headers.ts'
import { messagePath } from '../paths.ts'
import type { Answer } from './answer.ts'
import { checkLength } from './body.ts'
import type { RequestHead } from './head.ts'
import { healthProbes } from './probes.ts'
import type { Responder } from './responder.ts'
import { answerSigned } from './signed.ts'
import type { HttpIncoming, RoutingOptions, ServedRequest } from './site.ts'

/** A handler never throws. */
export type Handler = (body: Uint8Array) => Promise<Answer>

/** Looks only at a request's head, and returns either the handler for its body or an answer that refuses it. */
export type Router = (head: RequestHead) => Handler | Answer | Promise<Answer>

type Endpoint = (incoming: HttpIncoming, head: RequestHead) => Promise<Answer>

const notFound: Answer = {
  status: 404,
  body: JSON.stringify({ error: `not found: messages go to POST ${messagePath}` }),
}

const notAllowed = (methods: string[]): Answer => ({
  status: 405,
  body: JSON.stringify({ error: `method not allowed: use ${methods.join(' or ')}` }),
  headers: { Allow: methods.join(', ') },
})

const foreignOrigin: Refusal = {
  code: 'forbidden_origin',
  detail: 'requests from a web page of another origin are refused',
}

export function createRouter(responder: Responder, site: RoutingOptions, listeningUrl?: string): Router {
  const { identity, publicUrl, onServed } = site
  const endpoints = endpointsOf(responder, site)
  // An IPv6 address with a zone is no URL, and so no page's origin.
  const ownOrigins = [listeningUrl, publicUrl].flatMap((url) =>
    url !== undefined && URL.canParse(url) ? [new URL(url).origin] : [],
  )

  const route: Router = (head) => {
    // The origin is not compared with Host, because a page that rebinds its DNS name controls both.
    const { origin } = head.headers
    if (origin !== undefined && !ownOrigins.includes(origin)) return responder.refuse(foreignOrigin)
    const byMethod = endpoints.get(routePathOf(head))
    if (byMethod === undefined) return notFound
    const endpoint = byMethod.get(head.method)
    if (endpoint === undefined) return notAllowed([...byMethod.keys()])
    const refusal = checkLength(head)
    if (refusal) return responder.refuse(refusal)
    const credentials = credentialsIn(head.headers)
    const answer: Endpoint = (incoming) =>
      endpoint({ ...incoming, ...(credentials && { credentials }), isLocal: head.isLocal }, head)
    if (!identity || head.headers['a2a-key'] === undefined) return (body) => answer({ body }, head)
    return (body) => answerSigned(head, body, answer, { responder, identity, publicUrl })
  }
  return onServed ? timed(route, onServed) : route
}

/** A query is no part of a route's path. Only the message path, which the protocol matches exactly, takes none. */
function routePathOf({ path: target }: RequestHead): string {
  const [path = ''] = target.split('?', 1)
  return path === messagePath ? target : path
}

function timed(route: Router, onServed: (request: ServedRequest) => void): Router {
  return (head) => {
    const routed = route(head)
    if (typeof routed !== 'function') return routed
    return async (body) => {
      const startedMs = performance.now()
      const answer = await routed(body)
      onServed({
        route: routePathOf(head),
        status: answer.status,
        seconds: (performance.now() - startedMs) / 1000,
      })
      return answer
    }
  }
}

/** Indexes the endpoints by path, and then by method. */
function endpointsOf(
  responder: Responder,
  { routes = [], isReady }: RoutingOptions,
): Map<string, Map<string, Endpoint>> {
  const endpoints = new Map([[messagePath, new Map<string, Endpoint>([['POST', responder.receive]])]])
  for (const route of routes) {
    const byMethod = endpoints.get(route.path) ?? new Map<string, Endpoint>()
    byMethod.set(route.method, (incoming, { headers, path, scheme }) => {
      const query = path === route.path ? undefined : new URLSearchParams(path.slice(route.path.length))
      return responder.handle(route, { ...incoming, headers, query, isTls: scheme === 'https' })
    })
    endpoints.set(route.path, byMethod)
  }
  for (const [path, probe] of isReady ? healthProbes(isReady) : [])
    endpoints.set(path, new Map(['GET', 'HEAD'].map((method) => [method, probe])))
  return endpoints
}
