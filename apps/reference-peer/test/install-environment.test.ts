import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { createPeer } from '@a2a/peer'
import { expect, test } from 'vitest'
import { dropUnsetVariables, envReference, serverVariables } from '../src/hosts/environment.ts'
import { startAsCodex, startServer, user } from './install-harness.ts'

const query = 'listen EADDRINUSE: address already in use'

/** The host is started with another home and project than `install` saw. */
async function installed(host) {
  const box = user()
  await box.run(['install', host], { env: { A2A_HOME: '' } })
  const env = { HOME: box.folder, A2A_HOME: box.at('elsewhere'), A2A_PROJECT: 'billing' }
  const peer = await createPeer({ home: env.A2A_HOME })
  await peer.learn({ problem: query, fix: 'Free the port', project: 'billing' })
  await peer.close()
  return { ...box, env }
}

test("Codex's server opens the home and the project that its hook does", async () => {
  const { read, env } = await installed('codex')
  const call = await startAsCodex(read('.codex/config.toml'), env)
  expect(JSON.stringify(await call('query_experience', { query }))).toContain('Free the port')
})

test("Cursor's server does too, even if references to unset variables arrive unexpanded", async () => {
  const { read, env } = await installed('cursor')
  const entry = JSON.parse(read('.cursor/mcp.json')).mcpServers.a2a
  const expand = (value) => value.replace(/\$\{env:(\w+)\}/, (reference, name) => env[name] ?? reference)
  const passed = Object.entries(entry.env ?? {}).map(([name, value]) => [name, expand(value)])
  const call = await startServer(entry, { HOME: env.HOME, ...Object.fromEntries(passed) })
  expect(JSON.stringify(await call('query_experience', { query }))).toContain('Free the port')
})

test('an empty variable counts as unset', () => {
  const env = { PGPASSWORD: '', https_proxy: '', HTTPS_PROXY: 'x', PGHOST: envReference('PGHOST'), OTHER: '' }
  dropUnsetVariables(env)
  expect(env).toEqual({ HTTPS_PROXY: 'x', OTHER: '' })
})

test.each(['codex', 'cursor'])('%s is given the names of variables, never their values', async (host) => {
  const { run, snapshot } = user()
  const names = ['A2A_DATABASE_URL', 'A2A_SIGN_KEY', 'PGPASSWORD', 'HTTPS_PROXY', 'SSL_CERT_DIR']
  const env = Object.fromEntries(names.map((name) => [name, 'hunter2']))
  const { stdout, stderr } = await run(['install', host, '--scope', 'project'], { env })
  const written = JSON.stringify(snapshot())
  for (const name of names) expect(written).toContain(name)
  expect(written + stdout + stderr).not.toContain('hunter2')
})

test('every variable that the sources read is forwarded', () => {
  const root = fileURLToPath(new URL('../../..', import.meta.url))
  const folders = [
    'apps/reference-peer',
    ...readdirSync(join(root, 'packages')).map((name) => `packages/${name}`),
  ]
  const read = folders.flatMap((folder) =>
    readdirSync(join(root, folder, 'src'), { recursive: true })
      .filter((name) => /(?<!\.test)\.ts$/.test(name))
      .flatMap(
        (name) =>
          readFileSync(join(root, folder, 'src', name), 'utf8').match(
            /(?<=\benv\.)(?:A2A_\w+|PG\w+|\w+_proxy)/gi,
          ) ?? [],
      ),
  )
  // The token is only for `--http`, which no installed entry uses.
  expect([...new Set(read)].filter((name) => !serverVariables.includes(name))).toEqual(['A2A_MCP_TOKEN'])
})

test('a store that only the server is given is pointed out, without its password', async () => {
  const args = ['/old/a2a.js', 'mcp', '--database-url=postgres://me:hunter2@127.0.0.1/a2a']
  const a2a = { command: 'node', args, env: { A2A_PROJECT: 'mine' } }
  const { json, read } = user({ '.cursor/mcp.json': { mcpServers: { a2a } } })
  const report = await json('install', 'cursor')
  expect(report.warnings).toEqual([
    expect.stringContaining('gives --database-url to the MCP server alone'),
    expect.stringContaining('gives A2A_PROJECT to the MCP server alone'),
  ])
  expect(JSON.stringify(report) + read('.cursor/hooks.json')).not.toContain('hunter2')
  expect(JSON.parse(read('.cursor/mcp.json')).mcpServers.a2a.env.A2A_PROJECT).toBe('mine')
})
