import { execSync } from 'node:child_process'
import * as fs from 'node:fs'
import { join, relative } from 'node:path'
import { createPeer } from '@a2a/peer'
import { expect, test } from 'vitest'
import { hostLayout } from '../src/hosts/layouts.ts'
import { bin } from './harness.ts'
import { startServer, user } from './install-harness.ts'

test.each([
  ['claude', '.claude.json', '.claude/settings.json'],
  ['cursor', '.cursor/mcp.json', '.cursor/hooks.json'],
  ['codex', '.codex/config.toml', '.codex/hooks.json'],
  ['vscode', undefined, '.copilot/hooks/a2a.json', '.copilot/mcp-config.json'],
  ['copilot', '.copilot/mcp-config.json', '.copilot/hooks/a2a.json'],
  ['gemini-cli', '.gemini/settings.json'],
  ['opencode', '.config/opencode/opencode.json', '.config/opencode/plugins/a2a.js'],
])('%s: install makes its files, and uninstall leaves none', async (host, serverFile, ...others) => {
  const { run, snapshot, folder } = user()
  const machine = { platform: process.platform, env: {}, userFolder: folder, projectFolder: folder }
  serverFile ??= relative(folder, hostLayout('vscode', 'user', machine).servers[0].file)

  const { stdout } = await run(['install', host])
  expect(Object.keys(snapshot()).sort()).toEqual([serverFile, ...others].sort())
  for (const [name, text] of Object.entries(snapshot())) {
    expect(stdout).toContain(name)
    expect(text).toContain(bin)
  }
  await run(['uninstall', host])
  expect(snapshot()).toEqual({})
})

test('the installed server still answers once the home trusts a root', async () => {
  const { run, read, put, env } = user()
  await run(['install', 'claude'])
  put('home/config.json', { trustedRoots: ['self'] })
  const call = await startServer(JSON.parse(read('.claude.json')).mcpServers.a2a, env)
  expect(await call('query_experience', { query: 'anything' })).toMatchObject({ items: [] })
})

test.each([
  [['--no-authority', '--ask-consent'], ['--ask-consent']],
  [
    ['--trust-root', 'self'],
    ['--trust-root', 'self'],
  ],
])('an entry with %j goes on asking for grants', async (given, kept) => {
  const a2a = { command: 'node', args: ['/old/a2a.js', 'mcp', ...given] }
  const { json, read } = user({ '.claude.json': { mcpServers: { a2a } } })
  const { changes } = await json('install', 'claude')
  expect(JSON.parse(read('.claude.json')).mcpServers.a2a.args.slice(4)).toEqual(kept)
  expect(changes[0].runs).not.toContain('--no-authority')
})

test('a linked file keeps its link, mode, mark and first backup', async () => {
  const original = '\ufeff{\r\n  "mcpServers": {\r\n    "b": {} // mine\r\n  }\r\n}\r\n'
  const { json, at, read, snapshot } = user({ 'dotfiles/claude.json': original })
  fs.chmodSync(at('dotfiles/claude.json'), 0o640)
  fs.symlinkSync('dotfiles/claude.json', at('.claude.json'))
  const actions = async (...args) => (await json(...args)).changes.map(({ action }) => action)

  const untouched = snapshot()
  expect(await actions('install', 'claude', '--dry-run')).toEqual(['add', 'add'])
  expect(snapshot()).toEqual(untouched)

  await json('install', 'claude')
  const installed = snapshot()
  expect(await actions('install', 'claude')).toEqual(['none', 'none'])
  expect(snapshot()).toEqual(installed)

  expect(await actions('install', 'claude', '--home', 'other')).toEqual(['update', 'update'])
  expect(await actions('uninstall', 'claude')).toEqual(['remove', 'remove'])
  expect(read('dotfiles/claude.json')).toBe(original)
  expect(read('.claude.json.a2a-backup')).toBe(original)
  expect(fs.lstatSync(at('.claude.json')).isSymbolicLink()).toBe(true)
  expect(fs.statSync(at('.claude.json')).mode & 0o777).toBe(0o640)
})

test('one bad file stops the whole', async () => {
  const { run, snapshot, at } = user({ '.cursor/mcp.json': '{}', '.cursor/hooks.json': '{\n"hooks" {}}' })
  const before = snapshot()
  expect(await run(['install', 'cursor'])).toEqual({
    status: 1,
    stdout: '',
    stderr: `a2a: cannot change ${at('.cursor/hooks.json')}: line 2: it is not valid JSON (colon expected)\n`,
  })
  expect(snapshot()).toEqual(before)
})

test("project scope takes the host's local places, warns, and keeps its backup in the home", async () => {
  const { json, read, folder, home } = user({ '.git/HEAD': '', '.claude/settings.local.json': '{}' })
  const { changes, warnings } = await json('install', 'claude', '--scope', 'project')
  const { projects, mcpServers } = JSON.parse(read('.claude.json'))
  expect(mcpServers).toBeUndefined()
  expect(projects[fs.realpathSync(folder)].mcpServers.a2a.args).toEqual([
    bin,
    'mcp',
    '--home',
    home,
    '--no-authority',
  ])
  expect(changes[1].backup).toContain(join(home, 'backups'))
  expect(warnings).toContainEqual(expect.stringMatching(/settings\.local\.json .* version control/))
})

test('the default home is not named', async () => {
  const { run, read } = user()
  await run(['install', 'cursor'], { env: { A2A_HOME: '' } })
  expect(JSON.parse(read('.cursor/mcp.json')).mcpServers.a2a.args).toEqual([bin, 'mcp', '--no-authority'])
})

test('the installed hook runs in a shell, whatever is in its paths', async () => {
  const { json, read, at, folder, env } = user()
  const home = at('it\'s a "$HOME" `pwd` \\ ; home')
  const peer = await createPeer({ home })
  await peer.learn({ problem: 'listen EADDRINUSE: address already in use', fix: 'Free the port' })
  await peer.close()

  await json('install', 'claude-code', '--home', home)
  const { command } = JSON.parse(read('.claude/settings.json')).hooks.PostToolUseFailure[0].hooks[0]
  const input = JSON.stringify({ hook_event_name: 'PostToolUseFailure', error: 'listen EADDRINUSE' })
  expect(execSync(command, { input, env, cwd: folder, encoding: 'utf8' })).toContain('Free the port')
})
