// Imports the built packages by their public names, as a user would.
import { createAuthorizer, rootOf } from '@a2a/authority'
import { restoreIdentity } from '@a2a/crypto'
import { authorityExtension } from '@a2a/mcp-bridge/authority'
import { McpServer } from '@modelcontextprotocol/server'
import { serveStdio } from '@modelcontextprotocol/server/stdio'

const issuer = restoreIdentity(JSON.parse(process.env.PERSON))
const authority = authorityExtension({
  authorizer: createAuthorizer({ roots: [rootOf(issuer)], audience: 'urn:shop' }),
  issuer,
  onDecision: ({ outcome, code }) => code ?? outcome,
})

serveStdio(() => {
  const mcp = new McpServer({ name: 'shop', version: '1.0.0' }, { extensions: [authority] })
  let runs = 0
  mcp.registerTool('close', {}, () => ({ content: [{ type: 'text', text: `run ${++runs}` }] }))
  return mcp
})
