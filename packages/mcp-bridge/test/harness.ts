import { createPeer } from '@a2a/peer'
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import { onTestFinished } from 'vitest'
import { createBridge, serveOverHttp } from '../src/index.ts'

export const key = 'shared-test-key'

export async function openPeer(options = {}) {
  const peer = await createPeer({ client: { retry: { attempts: 1 } }, ...options })
  onTestFinished(() => peer.close())
  return peer
}

export async function serve(bridge, options = {}) {
  const server = await serveOverHttp(bridge, { port: 0, ...options })
  onTestFinished(() => server.close())
  return server
}

/** A real peer behind the bridge, and an official client in front. `env` can be changed between calls. */
export async function connect({ peer, env = {}, ...options } = {}) {
  peer ??= await openPeer()
  const { url } = await serve(createBridge({ peer, env, ...options }))
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode: 'auto' } })
  await client.connect(new StreamableHTTPClientTransport(new URL(url)))
  onTestFinished(() => client.close())
  // Having listed them, the client holds every result to its tool's output schema.
  const { tools } = await client.listTools()

  async function call(name, args) {
    const { content, structuredContent, isError } = await client.callTool({ name, arguments: args })
    return isError ? { error: content[0].text } : { value: structuredContent, text: content[0].text }
  }
  return { peer, env, client, tools, call }
}

export const packet = (id, content = { tip: `advice ${id}` }) => ({
  id,
  type: 'other',
  content,
  absorption: { method: 'retrieval' },
})
