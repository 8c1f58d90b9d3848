import { once } from 'node:events'
import { createServer, type ServerResponse } from 'node:http'
import { type AddressInfo, isIPv6 } from 'node:net'
import { A2AError, errorMessage, maxBodyBytes } from '@a2a/core'
import { toNodeHandler } from '@modelcontextprotocol/node'
import { createMcpHandler, type McpServerFactory } from '@modelcontextprotocol/server'
import { guardsFor, mcpPath } from './guards.ts'
import { PendingRequests, stopGraceMs } from './pending-requests.ts'

/** This leaves room for the largest message, even when it is escaped inside a string. */
export const maxRequestBytes = 4 * maxBodyBytes
const maxConnections = 1024
const requestTimeoutMs = 30_000

export type HttpOptions = {
  /** With 0, the system picks a free port. */
  port: number
  /** The default is 127.0.0.1. */
  host?: string
  /** Every request must carry this bearer token. It is required beyond loopback. */
  token?: string
  onError?(error: Error): void
}

export type HttpServer = { url: string; port: number; close(): Promise<void> }

/**
 * Serves both 2025 and 2026-07-28 clients over Streamable HTTP, at `/mcp`.
 *
 * @throws A2AError `invalid_option` or `listen_failed`.
 */
export async function serveOverHttp(
  factory: McpServerFactory,
  { port, host, token, onError: onerror }: HttpOptions,
): Promise<HttpServer> {
  // To Node, an empty host is every address.
  const address = (host || '127.0.0.1').toLowerCase().replace(/^\[(.*)\]$/, '$1')
  const hostname = isIPv6(address) ? `[${address}]` : address
  const guards = guardsFor(hostname, token)
  const handler = createMcpHandler(factory, { onerror, maxRequestBodySize: maxRequestBytes })
  const answer = toNodeHandler(handler, { onerror, maxRequestBodySize: maxRequestBytes })
  const unanswered = new PendingRequests<ServerResponse>()

  const server = createServer({ requestTimeout: requestTimeoutMs }, (request, response) => {
    if (!guards.every((admits) => admits(request, response))) return
    // A subscription is answered only when it ends.
    if (request.headers['mcp-method'] !== 'subscriptions/listen') unanswered.add(response)
    response.on('close', () => unanswered.delete(response))
    answer(request, response).catch((error: Error) => {
      onerror?.(error)
      response.destroy()
    })
  })
  server.maxConnections = maxConnections
  try {
    await once(server.listen(port, address), 'listening')
  } catch (cause) {
    throw new A2AError('listen_failed', `cannot listen on ${hostname}:${port}: ${errorMessage(cause)}`, {
      cause,
    })
  }
  server.on('error', (error) => onerror?.(error))

  const bound = (server.address() as AddressInfo).port
  return {
    url: `http://${hostname}:${bound}${mcpPath}`,
    port: bound,
    async close() {
      const stopped = new Promise((resolve) => server.close(resolve))
      await unanswered.drained(stopGraceMs)
      await handler.close()
      server.closeAllConnections()
      await stopped
    },
  }
}
