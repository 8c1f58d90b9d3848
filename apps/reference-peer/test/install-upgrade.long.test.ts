import { readFileSync } from 'node:fs'
import { parse as parseToml } from 'smol-toml'
import { expect, test } from 'vitest'
import { user } from './install-harness.ts'

/** These are the files that 0.1.0 wrote on Linux, with its two paths shortened. */
const released = JSON.parse(readFileSync(new URL('hosts/installed-by-0.1.0.json', import.meta.url), 'utf8'))

const settingsIn = ({ snapshot, folder }) =>
  Object.fromEntries(
    Object.entries(snapshot())
      .filter(([name]) => !name.includes('backup'))
      .map(([name, text]) => [
        name,
        (name.endsWith('.toml') ? parseToml : JSON.parse)(text.replaceAll(folder, '~')),
      ]),
  )

test.runIf(process.platform === 'linux').each(Object.keys(released))(
  "%s: 0.1.0's install becomes a fresh one, and then goes whole",
  async (host) => {
    const [old, fresh] = [user(released[host]), user()]
    const [{ stdout }] = await Promise.all([old.run(['install', host]), fresh.run(['install', host])])
    expect(stdout).toContain('Upgraded the hook')
    expect(settingsIn(old)).toEqual(settingsIn(fresh))

    await old.run(['uninstall', host])
    expect(JSON.stringify(settingsIn(old))).not.toMatch(/a2a\.js\b/)
  },
)

test('Copilot CLI and VS Code share one handler for each event', async () => {
  const { run, read } = user(released.vscode)
  await run(['install', 'copilot-cli'])
  const { hooks } = JSON.parse(read('.copilot/hooks/a2a.json'))
  expect(Object.values(hooks)).toEqual(
    Array(4).fill([expect.objectContaining({ command: expect.stringContaining('hook copilot') })]),
  )
})

test("Gemini CLI's one file gets both entries and one backup, and comes back exactly", async () => {
  const original =
    '{\n  // mine\n  "mcpServers": {\n    "b": {}\n  },\n  "hooks": {\n    "Notification": []\n  }\n}\n'
  const { json, read, snapshot } = user({ '.gemini/settings.json': original })
  const { changes } = await json('install', 'gemini')
  expect(changes.map(({ kind, action }) => `${action} ${kind}`)).toEqual(['add server', 'add hook'])
  expect(Object.keys(snapshot()).sort()).toEqual([
    '.gemini/settings.json',
    '.gemini/settings.json.a2a-backup',
  ])
  await json('uninstall', 'gemini')
  expect(read('.gemini/settings.json')).toBe(original)
})

test("OpenCode's server keeps the user's options, and its plugin goes even after an update", async () => {
  const a2a = {
    type: 'local',
    command: ['node', '/old/a2a.js', 'mcp', '--ask-consent'],
    environment: { A: '1' },
  }
  const { run, read, snapshot, home } = user({ '.config/opencode/opencode.jsonc': { mcp: { a2a } } })
  await run(['install', 'opencode', '--home', 'other'])
  await run(['install', 'opencode'])
  const { command, environment } = JSON.parse(read('.config/opencode/opencode.jsonc')).mcp.a2a
  expect([command.slice(2), environment]).toEqual([['mcp', '--home', home, '--ask-consent'], { A: '1' }])
  await run(['uninstall', 'opencode'])
  expect(Object.keys(snapshot()).filter((name) => !name.includes('backup'))).toEqual([
    '.config/opencode/opencode.jsonc',
  ])
})

test("somebody else's OpenCode plugin of our name stays", async () => {
  const files = { '.config/opencode/plugins/a2a.js': 'export const Mine = async () => ({})\n' }
  const { run, snapshot } = user(files)
  expect(await run(['install', 'opencode'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('another plugin'),
  })
  await run(['uninstall', 'opencode'])
  expect(snapshot()).toEqual(files)
})
