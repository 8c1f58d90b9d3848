import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { Client as OldClient } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport as OldStdio } from '@modelcontextprotocol/sdk/client/stdio.js'
import { StreamableHTTPClientTransport as OldHttp } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import { onTestFinished } from 'vitest'
import { bin } from './harness.ts'

const info = { name: 'test', version: '1' }
const current = { Stdio: StdioClientTransport, Http: StreamableHTTPClientTransport }

export const sdks = [
  { name: '2.6 in 2025', era: 'legacy', create: () => new Client(info), ...current },
  { name: '1.32', era: undefined, create: () => new OldClient(info), Stdio: OldStdio, Http: OldHttp },
  {
    name: '2.6 in 2026-07-28',
    era: 'modern',
    create: () => new Client(info, { versionNegotiation: { mode: 'auto' } }),
    ...current,
  },
]

export function overStdio(box, { sdk = sdks[0], args = [], env = {} } = {}) {
  const server = { command: process.execPath, args: [bin, 'mcp', ...args], cwd: box.folder, stderr: 'pipe' }
  return connect(sdk, new sdk.Stdio({ ...server, env: { ...box.env, ...env } }))
}

export function overHttp(url, { sdk = sdks[0], token }) {
  return connect(
    sdk,
    new sdk.Http(new URL(url), { requestInit: { headers: { authorization: `Bearer ${token}` } } }),
  )
}

async function connect(sdk, transport) {
  const client = sdk.create()
  const faults = []
  await client.connect(transport)
  client.onerror = (error) => faults.push(error.message)
  transport.stderr?.on('data', (chunk) => faults.push(String(chunk)))
  onTestFinished(() => client.close())
  // Having listed them, the client holds every result to its tool's output schema.
  await client.listTools()

  async function call(name, args) {
    const { content, structuredContent, isError } = await client.callTool({ name, arguments: args })
    if (isError) throw new Error(content[0].text)
    return structuredContent
  }
  return { client, call, faults }
}
