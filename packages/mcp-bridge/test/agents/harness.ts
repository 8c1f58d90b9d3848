import { once } from 'node:events'
import { createServer } from 'node:http'
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import { toNodeHandler } from '@modelcontextprotocol/node'
import { Client as OldClient } from '@modelcontextprotocol/sdk/client/index.js'
import { StreamableHTTPClientTransport as OldTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server'
import { onTestFinished } from 'vitest'
import { z } from 'zod'
import { agentsExtension } from '../../src/agents/index.ts'

export const info = { name: 'test', version: '1.0.0' }

export const clients = [
  { era: '2025, SDK 1', create: () => new OldClient(info), Transport: OldTransport },
  { era: '2025, SDK 2', create: () => new Client(info), Transport: StreamableHTTPClientTransport },
  {
    era: '2026-07-28',
    create: () =>
      new Client(info, { versionNegotiation: { mode: 'auto' }, capabilities: { elicitation: {} } }),
    Transport: StreamableHTTPClientTransport,
  },
]

export const billing = {
  name: 'billing',
  description: 'Invoices and refunds',
  capabilities: ['payments'],
  instructions: 'Look before you refund.',
  modelRoutingHint: { role: 'small', vision: false },
  tools: ['refund', 'lookup'],
}
export const support = { name: 'support', capabilities: ['tickets'], tools: ['lookup'] }
export const refund = { name: 'refund', arguments: { order: 'A1' } }

/** A server whose `refund` tool notes each run in `runs`, and answers with `version`. */
export function shop({ version = 'old', runs = [], tool = {}, toolTtlMs = 60_000, ...options } = {}) {
  const mcp = new McpServer(info, {
    cacheHints: toolTtlMs ? { 'tools/list': { ttlMs: toolTtlMs } } : {},
    extensions: [agentsExtension({ agents: [billing, support], ...options })],
  })
  const config = { description: 'Refund an order', inputSchema: z.object({ order: z.string() }), ...tool }
  const refundTool = mcp.registerTool('refund', config, () => {
    runs.push(version)
    return { content: [{ type: 'text', text: version }], structuredContent: { version } }
  })
  mcp.registerTool('lookup', { description: 'Find an order' }, () => ({ content: [] }))
  mcp.registerTool('unassigned', {}, () => ({ content: [] }))
  return Object.assign(mcp, { refundTool })
}

/** Stateless HTTP on loopback. `factory` makes the server for each request; `seen` gathers the methods. */
export async function serve(factory) {
  const seen = []
  const handler = createMcpHandler(factory)
  const http = createServer(
    toNodeHandler({
      async fetch(request) {
        if (request.method === 'POST') seen.push((await request.clone().json()).method)
        return handler.fetch(request)
      },
    }),
  )
  await once(http.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => {
    http.close().closeAllConnections()
  })
  return { url: new URL(`http://127.0.0.1:${http.address().port}/mcp`), seen }
}

export async function connect({ create, Transport }, { url, seen }, headers = {}) {
  const client = create()
  await client.connect(new Transport(url, { requestInit: { headers } }))
  onTestFinished(() => client.close())
  seen.length = 0
  return client
}

export const ask = (client, method, params) => client.request({ method, params }, z.looseObject({}))
