import { once } from 'node:events'
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import type { Receiver } from '@a2a/core'
import { flattenHeaders } from '../http.ts'
import { readBody } from './body.ts'
import { Connections } from './connections.ts'
import type { RequestHead } from './head.ts'
import { isLocalRequest } from './is-local.ts'
import type { ServerLimits } from './limits.ts'
import { refusalForMalformed } from './malformed.ts'
import { createOptionalTlsAcceptor } from './optional-tls.ts'
import { createResponder, safeReporter } from './responder.ts'
import { createRouter } from './routes.ts'
import type { RoutingOptions } from './site.ts'
import type { Certificate } from './tls.ts'

export type Listener = {
  /** The base URL, without a trailing slash. */
  url: string
  port: number
  /** Stops accepting and ends waiting connections. Resolves once every message that was read is answered. */
  close(): Promise<void>
}

type ServerOptions = {
  receiver: Receiver
  site: RoutingOptions
  host: string
  port: number
  tls?: Certificate
  limits: ServerLimits
  onError?(error: unknown): void
}

// Past this many connections that wait to be accepted, the system makes a newcomer retry after a second.
const backlog = 1024

export async function startServer(options: ServerOptions): Promise<Listener> {
  const { receiver, site, host, port, tls, limits } = options
  const report = safeReporter(options.onError)
  const server = createBareServer(limits)
  const responder = createResponder(receiver, report)
  const connections = new Connections(limits, responder)
  const { identity } = site
  const acceptor = tls
    ? (await import('./tls.ts')).createTlsAcceptor(server, tls)
    : identity
      ? createOptionalTlsAcceptor({ http: server, connections, identity, report })
      : server
  await once(acceptor.listen({ host, port, backlog }), 'listening')
  const boundPort = (acceptor.address() as AddressInfo).port
  const scheme = tls ? 'https' : 'http'
  const url = `${scheme}://${host.includes(':') ? `[${host}]` : host}:${boundPort}`

  const route = createRouter(responder, site, url)
  const stopWatching = connections.watch()
  let inFlight = 0
  let onNoneInFlight: (() => void) | undefined

  function serve(request: IncomingMessage, response: ServerResponse, awaitsContinue = false): void {
    // A body that nobody reads would stop the socket from draining.
    request.resume()
    const connection = connections.admit(request.socket)
    if (connection === undefined) return
    const routed = route(headOf(request))
    if (typeof routed !== 'function') {
      connection.hangUp(routed, request.method)
      return
    }
    connection.accept(response)
    if (awaitsContinue) response.writeContinue()
    readBody(request, async (body) => {
      inFlight++
      connection.answer(response, await routed(body))
      if (--inFlight === 0) onNoneInFlight?.()
    })
  }

  async function close(): Promise<void> {
    connections.closeAll()
    await once(acceptor.close(), 'close')
    stopWatching()
    // The receiver may still be at work for a client that has gone.
    if (inFlight > 0) await new Promise<void>((resolve) => (onNoneInFlight = resolve))
  }

  acceptor.on('error', report)
  server.on('connection', (socket) => connections.add(socket))
  server.on('request', serve)
  server.on('checkContinue', (request, response) => serve(request, response, true))
  // An expectation that we do not know may be ignored (RFC 9110, section 10.1.1).
  server.on('checkExpectation', serve)
  server.on('clientError', (error, socket) => {
    const refusal = refusalForMalformed(error, limits.maxHeaderBytes)
    if (refusal) connections.refuse(socket, refusal)
    else socket.destroy()
  })

  let closed: Promise<void> | undefined
  return { url, port: boundPort, close: () => (closed ??= close()) }
}

function headOf(request: IncomingMessage): RequestHead {
  const { method = '', url = '', headers, socket } = request
  const scheme = 'encrypted' in socket ? 'https' : 'http'
  // Node has joined every repeated header but this one, which spares most requests a copy.
  const flat = headers['set-cookie'] ? flattenHeaders(headers) : (headers as Record<string, string>)
  return { scheme, method, path: url, headers: flat, isLocal: isLocalRequest(request) }
}

/**
 * Creates a server that keeps no time limits and sends no replies of its own, since Node's are empty and unsigned.
 */
function createBareServer(limits: ServerLimits): Server {
  const server = createServer({
    maxHeaderSize: limits.maxHeaderBytes,
    // `checkLength` relies on the strict parser, whatever flags the process has.
    insecureHTTPParser: false,
    requireHostHeader: false,
    requestTimeout: 0,
    headersTimeout: 0,
    keepAliveTimeout: limits.keepAliveMs,
  })
  // With a listener, Node announces the keep-alive time and leaves enforcing it to us.
  server.on('timeout', () => {})
  // Otherwise a client that closes its half after sending would lose the reply.
  return Object.assign(server, { httpAllowHalfOpen: true })
}
