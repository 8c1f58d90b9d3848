// Imports the built package by its public name, as a user would.
import { agentsExtension } from '@a2a/mcp-bridge/agents'
import { McpServer } from '@modelcontextprotocol/server'
import { serveStdio } from '@modelcontextprotocol/server/stdio'

serveStdio(() => {
  const agents = [{ name: 'counter', capabilities: [], tools: ['count'] }]
  const mcp = new McpServer(
    { name: 'counter', version: '1.0.0' },
    { cacheHints: { 'tools/list': { ttlMs: 60_000 } }, extensions: [agentsExtension({ agents })] },
  )
  let runs = 0
  const tool = mcp.registerTool('count', { description: 'Run 0 times' }, () => {
    tool.update({ description: `Run ${++runs} times` })
    return { content: [{ type: 'text', text: String(runs) }] }
  })
  return mcp
})
