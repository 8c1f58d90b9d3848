import { once } from 'node:events'
import { createServer, request as httpRequest } from 'node:http'
import { parseJson } from '@a2a/core'
import { generateIdentity } from '@a2a/crypto'
import { expect, onTestFinished, vi } from 'vitest'
import { createClient } from '../src/index.ts'
import { isolate, serve } from './fixtures.ts'

export const failure = (code, text) => ({ name: 'A2AError', code, message: expect.stringMatching(text) })

export function quickClient(options = {}) {
  const client = createClient({ sleep: async () => {}, ...options })
  onTestFinished(() => client.close())
  return client
}

/** A server with an identity and an echo route, and a pairing with it. Assign to `keys` to rotate. */
export async function pairedPeers(options = {}) {
  const keys = { client: generateIdentity(), server: generateIdentity() }
  const receive = vi.fn(isolate)
  const handle = vi.fn(async ({ body }) => ({ value: { echo: parseJson(body) } }))
  const routes = [{ method: 'POST', path: '/echo', handle }]
  const server = await serve(receive, { identity: () => keys.server, routes, ...options })
  const pairing = { identity: () => keys.client, audience: keys.server.fingerprint }
  return { keys, receive, handle, server, url: server.url, pairing }
}

/** A reverse proxy that strips `prefix` and rewrites Host. Its hooks may change what passes through. */
export async function reverseProxy({ prefix = '', onRequest, onReply } = {}) {
  const proxy = {
    url: '',
    port: 0,
    seen: [],
    forwardTo: (server) => Object.assign(proxy, { port: server.port }),
  }
  const server = createServer(async (incoming, outgoing) => {
    const { host, 'content-length': _, ...headers } = incoming.headers
    const request = { path: incoming.url.slice(prefix.length), headers, body: await textOf(incoming) }
    if (prefix === '') headers.host = host
    onRequest?.(request)
    const target = { host: '127.0.0.1', port: proxy.port, method: incoming.method, agent: false }
    const forwarded = httpRequest({ ...target, path: request.path, headers }).end(request.body)
    const [response] = await once(forwarded, 'response')
    const { 'content-length': __, ...replyHeaders } = response.headers
    const reply = { status: response.statusCode, headers: replyHeaders, body: await textOf(response) }
    proxy.seen.push(structuredClone({ request, reply }))
    onReply?.(reply)
    outgoing.writeHead(reply.status, reply.headers).end(reply.body)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  proxy.url = `http://127.0.0.1:${server.address().port}${prefix}`
  return proxy
}

const textOf = async (stream) => Buffer.concat(await stream.toArray()).toString()
