import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { readJwks, verifyRecord } from '@a2a/audit'
import { createPeer } from '@a2a/peer'
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import { TasksClientExtension } from '@modelcontextprotocol/client/ext/tasks'
import { expect, onTestFinished } from 'vitest'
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
export async function connect({ peer, env = {}, clientOptions, ...options } = {}) {
  peer ??= await openPeer()
  const { url } = await serve(createBridge({ peer, env, ...options }))
  const client = new Client(
    { name: 'test', version: '1' },
    { versionNegotiation: { mode: 'auto' }, ...clientOptions },
  )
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

export function scratchHome() {
  const home = mkdtempSync(join(tmpdir(), 'a2a-bridge-'))
  onTestFinished(() => rmSync(home, { recursive: true, force: true }))
  return home
}

export const never = () => new Promise(() => {})

/** The claims of a record, which has to verify with the peer's public keys alone. */
export function claimsBy(peer, record) {
  const verdict = verifyRecord(record, readJwks(peer.audit.jwks()))
  expect(verdict.ok).toBe(true)
  return verdict.record.claims
}

export async function logOf(peer, query) {
  const claims = []
  for await (const entry of peer.audit.query(query)) claims.push(entry.claims)
  return claims
}

/** As `connect`, with a client that declares the tasks extension. */
export async function connectForTasks(options) {
  const tasks = new TasksClientExtension()
  const connection = await connect({ ...options, clientOptions: { extensions: [tasks] } })
  const start = async (name, args = {}) => (await tasks.callTool({ name, arguments: args })).task
  return { ...connection, tasks, start, ended: ({ taskId }) => tasks.waitFor(taskId, { pollIntervalMs: 10 }) }
}
