import { fileURLToPath } from 'node:url'
import { issueGrant } from '@a2a/authority'
import { generateIdentity, saveIdentity } from '@a2a/crypto'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { expect, onTestFinished, test } from 'vitest'
import { authorityIn, withAuthority } from '../../src/authority/index.ts'
import { info } from '../agents/harness.ts'

const [person, holder] = [generateIdentity(), generateIdentity()]
const server = {
  command: process.execPath,
  args: [fileURLToPath(new URL('stdio-server.js', import.meta.url))],
  env: { PERSON: JSON.stringify(saveIdentity(person)) },
}

test.each([
  { era: 'legacy', options: {} },
  { era: 'modern', options: { versionNegotiation: { mode: 'auto' } } },
])('$era: over stdio, a person says no, then yes, and is not asked again', async ({ era, options }) => {
  const answers = ['decline', 'accept']
  const client = new Client(info, { ...options, capabilities: { elicitation: {} } })
  client.setRequestHandler('elicitation/create', () => ({ action: answers.shift(), content: {} }))
  await client.connect(new StdioClientTransport(server))
  onTestFinished(() => client.close())
  expect(client.getProtocolEra()).toBe(era)

  const close = async (chain) =>
    client.callTool(await withAuthority({ name: 'close' }, { chain, holder, audience: 'urn:shop' }))
  const chain = await issueGrant({ issuer: person, holder, actions: { lookup: {} } })

  const declined = await close(chain)
  expect(declined.content[0].text).toMatch(/^consent_required: .*"close", and consent was not given$/)
  expect(authorityIn(declined).record).toBe('consent_required')

  const accepted = await close(chain)
  expect([accepted.content[0].text, authorityIn(accepted).record]).toEqual(['run 1', 'allow'])
  expect((await close(authorityIn(accepted).granted)).content[0].text).toBe('run 2')
})
