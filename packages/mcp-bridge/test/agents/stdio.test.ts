import { fileURLToPath } from 'node:url'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { StdioClientTransport as OldTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { expect, onTestFinished, test } from 'vitest'
import { agentsClient } from '../../src/agents/index.ts'
import { clients } from './harness.ts'

const server = {
  command: process.execPath,
  args: [fileURLToPath(new URL('stdio-server.js', import.meta.url))],
}

test.each([
  { ...clients[0], Transport: OldTransport, protocolEra: undefined },
  { ...clients[2], Transport: StdioClientTransport, protocolEra: 'modern' },
])(
  '$era: a tool updated in a running stdio server is noticed',
  async ({ create, Transport, protocolEra }) => {
    const client = create()
    await client.connect(new Transport(server))
    onTestFinished(() => client.close())
    expect(client.getProtocolEra?.()).toBe(protocolEra)

    const shown = []
    const agents = agentsClient(client, {
      onChange: ({ current }) => shown.push(current.tools[0].description),
    })
    const [{ name }] = await agents.list()
    const agent = await agents.load(name)
    expect((await agents.callTool(agent, { name: 'count' })).content[0].text).toBe('1')
    expect((await agents.callTool(agent, { name: 'count' })).content[0].text).toBe('2')
    expect(shown).toEqual(['Run 1 times'])
  },
)
