import fc from 'fast-check'
import { parse as parseJsonc } from 'jsonc-parser'
import { parse as parseToml } from 'smol-toml'
import { describe, expect, test } from 'vitest'
import { serverEntry } from '../../src/hosts/entries.ts'
import { nodeVariables, serverVariables } from '../../src/hosts/environment.ts'
import { hookEntry } from '../../src/hosts/hook-entry.ts'
import { checkLauncher, hookShellCommand, hookWords, wordsOfShellCommand } from '../../src/hosts/launcher.ts'
import { hostLayout } from '../../src/hosts/layouts.ts'

const machine = { platform: 'linux', env: {}, userFolder: '/u', projectFolder: '/p' }
const launcher = { node: '/n/node', bin: '/new/a2a.js', platform: 'linux' }
const stale = { node: '/old/node', bin: '/old place/a2a.js', home: '/old/home', platform: 'linux' }
const server = (host, from = launcher) => serverEntry(hostLayout(host, 'user', machine).servers[0], from)
const hook = (host, from = launcher) => hookEntry(hostLayout(host, 'user', machine).hooks[0], from, host)
const ours = { command: '/n/node', args: ['/new/a2a.js', 'mcp', '--no-authority'] }

describe('JSON', () => {
  test.each([
    ['comments', '// top\n{\n  "servers": {\n    "b": {"url":"x"} // about b\n    /* end */\n  }\n}\n'],
    ['tabs, CRLF and trailing commas', '{\r\n\t"servers": {\r\n\t\t"b": [1,2], // b\r\n\t},\r\n}'],
    ['a number too long for a double', '{\n  "n": 12345678901234567890123,\n  "servers": {\n  }\n}'],
    ['a repeated key', '{\n  "servers": {},\n  "servers": {\n    "b": 1\n  }\n}'],
  ])('a file with %s comes back exactly', (_, text) => {
    const added = server('vscode').add(text)
    expect(parseJsonc(added).servers.a2a).toEqual({ type: 'stdio', ...ours })
    expect(/(?<!\r)\n/.test(added)).toBe(/(?<!\r)\n/.test(text))
    expect(server('vscode').remove(added)).toBe(text)
  })

  test('any settings keep their values and stay strict JSON, however they are indented', () => {
    const object = fc.dictionary(fc.stringMatching(/^[b-z]{1,4}$/), fc.jsonValue({ maxDepth: 2 }))
    const property = fc.property(object, object, fc.constantFrom('', '  ', '\t'), (rest, mcpServers, gap) => {
      const text = JSON.stringify({ mcpServers, ...rest }, null, gap)
      const added = server('cursor').add(text)
      expect(JSON.parse(added).mcpServers.a2a).toMatchObject(ours)
      expect(server('cursor').add(added)).toBe(added)
      expect(JSON.parse(server('cursor').remove(added))).toEqual(JSON.parse(text))
    })
    fc.assert(property, { seed: 1 })
  })

  test.each(['', '\n', '// nothing yet'])('%j counts as no settings', (text) => {
    const added = hook('cursor').add(text)
    expect(added.startsWith(text)).toBe(true)
    const handler = { command: '/n/node /new/a2a.js hook cursor', timeout: 10 }
    expect(parseJsonc(added)).toEqual({
      version: 1,
      hooks: {
        postToolUseFailure: [{ matcher: 'Shell', ...handler }],
        postToolUse: [{ matcher: 'Shell', ...handler }],
        sessionStart: [handler],
        stop: [handler],
        subagentStop: [handler],
      },
    })
    expect(hook('cursor').remove(text)).toBe(text)
  })

  test('a stale entry is updated, and keeps what the user gave it', () => {
    const a2a = { command: 'x', args: ['/old/a2a.js', 'mcp', '--home', '/old', '--json'], env: { A: '1' } }
    expect(
      JSON.parse(server('claude-code').add(JSON.stringify({ mcpServers: { a2a } }))).mcpServers.a2a,
    ).toEqual({
      command: '/n/node',
      args: ['/new/a2a.js', 'mcp', '--json', '--no-authority'],
      env: { A: '1' },
    })
    expect(hook('codex').add(hook('codex', stale).add(''))).toBe(hook('codex').add(''))
  })

  test("only our handlers go, even from a group that holds somebody else's", () => {
    const [mine, theirs] = [
      { command: hookShellCommand(stale, 'codex') },
      { command: 'other-a2a hook codex' },
    ]
    const settings = (...groups) => ({ hooks: { PostToolUse: groups.map((hooks) => ({ hooks })) } })
    const text = JSON.stringify(settings([mine], [mine, theirs], [], [mine]))
    expect(JSON.parse(hook('codex').remove(text))).toEqual(settings([theirs], []))
  })

  test.each([
    ['{\n"a": 1\n"b": 2}', 'line 3: it is not valid JSON (comma expected)'],
    ['[]', 'line 1: the file must hold an object'],
    ['{\n"hooks": {"PostToolUse": {}}}', 'line 2: "hooks.PostToolUse" must hold a list'],
  ])('%j is refused', (text, message) => {
    expect(() => hook('codex').add(text)).toThrow(message)
  })
})

describe('TOML', () => {
  const names = [...serverVariables, ...nodeVariables]
  const config = `# mine
model = "x" # why
big = 9223372036854775807
since = 2024-05-01
notes = """
[mcp_servers.a2a]
"""

[mcp_servers.other]
args = [
  ["nested"],
]
`

  test.each([config, config.replaceAll('\n', '\r\n'), ''])('a file comes back exactly (%#)', (text) => {
    const added = server('codex').add(text)
    expect(parseToml(added, { integersAsBigInt: true }).mcp_servers.a2a).toEqual({ ...ours, env_vars: names })
    expect(server('codex').add(added)).toBe(added)
    expect(server('codex').remove(added)).toBe(text)
  })

  test('a stale table is updated where it stands, and goes with its subtables', () => {
    const table = `[mcp_servers."a2a"]\ncommand = 'old'\nargs = [\n  'C:\\a2a.js',\n  'mcp',\n]\n`
    const [env, next] = ['[mcp_servers.a2a.env]\nA = "1"\n', '\n# about b\n[mcp_servers.b]\nurl = "x"\n']
    expect(server('codex').add(table + env + next)).toBe(
      `[mcp_servers."a2a"]\ncommand = "/n/node"\nargs = [ "/new/a2a.js", "mcp", "--no-authority" ]\nenv_vars = [ "${names.join('", "')}" ]\n${env}${next}`,
    )
    expect(server('codex').remove(table + env + next)).toBe(next)
  })

  test('the variables that the user forwards stay, in a file with no last line end too', () => {
    const table = '[mcp_servers.a2a]\ncommand = "x"\nargs = ["/a2a.js", "mcp"]\nstartup_timeout_sec = 30'
    const forwarded = (text) => parseToml(server('codex').add(text)).mcp_servers.a2a.env_vars
    expect(forwarded(table)).toEqual(names)
    expect(forwarded(`${table}\nenv_vars = [{ name = "B" }, "A2A_HOME"]`)).toEqual([{ name: 'B' }, ...names])
    expect(() => forwarded(`${table}\nenv_vars = "B"`)).toThrow('"mcp_servers.a2a.env_vars" must hold a list')
  })

  test.each([
    ['a = 1\nb = ?', 'line 2: it is not valid TOML'],
    ['mcp_servers = { b = { url = "x" } }', 'give each entry a [table] header'],
    ['[mcp_servers]\na2a = { command = "x", args = ["/a2a.js", "mcp"] }', 'give each entry a [table] header'],
  ])('%j is refused', (text, message) => {
    expect(() => server('codex').add(text)).toThrow(message)
  })
})

test.each([
  ['cursor', '{"mcpServers": {"a2a": {"command": "uvx", "args": ["a2a", "mcp"]}}}'],
  ['codex', '[mcp_servers.a2a]\nurl = "https://example.com"'],
])("somebody else's server called a2a stays in %s", (host, text) => {
  expect(() => server(host).add(text)).toThrow('another server called "a2a"')
  expect(server(host).remove(text)).toBe(text)
})

test('on Windows the hook is a PowerShell command that needs no call operator, and is known again', () => {
  const windows = {
    node: "C:\\Program Files ($')\\node.exe",
    bin: "C:\\O'Neil’s $x\\a2a.js",
    platform: 'win32',
  }
  expect(hookShellCommand(windows, 'codex')).toBe(
    "C:\\Program` Files` `(`$`'`)\\node.exe 'C:\\O''Neil’’s $x\\a2a.js' hook codex",
  )
  expect(JSON.parse(hook('codex').remove(hook('codex', windows).add('')))).toEqual({ hooks: {} })

  const command = "& 'C:\\node.exe' 'C:\\a2a.js' hook cursor --home 'C:\\O''Neil home'"
  const released = JSON.stringify({ version: 1, hooks: { postToolUseFailure: [{ command }] } })
  expect(JSON.parse(hook('cursor', windows).add(released)).hooks.postToolUseFailure).toEqual([
    { command: hookShellCommand(windows, 'cursor'), matcher: 'Shell' },
  ])
})

test("the store that the user has given the hook stays, as the server's does", () => {
  const old = hookShellCommand({ ...stale, home: "/it's a/home" }, 'codex')
  expect(hookShellCommand(launcher, 'codex', `PGUSER='a b' ${old} --database-url-file "/c d"`)).toBe(
    `PGUSER='a b' /n/node /new/a2a.js hook codex --database-url-file "/c d"`,
  )
})

test('the events that an upgrade adds get the store that the user has given the hook', () => {
  const command = 'PGUSER=me /n/node /new/a2a.js hook codex --database-url-file /c'
  const { hooks } = JSON.parse(
    hook('codex').add(JSON.stringify({ hooks: { PostToolUse: [{ hooks: [{ command }] }] } })),
  )
  expect(Object.values(hooks).map(([group]) => group.hooks[0].command)).toEqual(Array(4).fill(command))
})

test.each(['linux', 'win32'])(
  "on %s the hook's words can be read back, whatever is in its paths",
  (platform) => {
    const path = fc.string({ unit: fc.constantFrom(...'a /\\\'"`$’é=') }).map((name) => `/${name}`)
    const property = fc.property(path, path, path, (node, bin, home) => {
      const from = { node, bin, home, platform }
      expect(wordsOfShellCommand(hookShellCommand(from, 'codex'), platform)).toEqual(hookWords(from, 'codex'))
    })
    fc.assert(property, { seed: 1 })
  },
)

test('a path is refused only if the host would expand a part of it', () => {
  const check = (home, host) => () => checkLauncher({ ...launcher, home }, host, { USER: 'me' })
  expect(check('/a/$USER/b', 'vscode')).toThrow('"$USER" in /a/$USER/b')
  expect(check(`/a/$\{x}`, 'cursor')).toThrow('for a variable')
  expect(check('/a/$USER', 'gemini')).toThrow('for a variable')
  expect(check('/a/{env:x}', 'opencode')).toThrow('for a variable')
  expect(check('/a/{env:x}', 'gemini')).not.toThrow()
  expect(check('/a/$other', 'vscode')).not.toThrow()
  expect(check('/a/$USER', 'codex')).not.toThrow()
})

test.each([
  ['claude-code', { env: { CLAUDE_CONFIG_DIR: '/c' } }, '/c/.claude.json', '/c/settings.json'],
  ['codex', { env: { CODEX_HOME: '/c' } }, '/c/config.toml', '/c/hooks.json'],
  ['copilot', { env: { COPILOT_HOME: '/c' } }, '/c/mcp-config.json', '/c/hooks/a2a.json'],
  ['gemini', { env: { GEMINI_CLI_HOME: '/c' } }, '/c/.gemini/settings.json', '/c/.gemini/settings.json'],
  ['opencode', { env: { XDG_CONFIG_HOME: '/c' } }, '/c/opencode/opencode.json', '/c/opencode/plugins/a2a.js'],
  ['vscode', { env: { XDG_CONFIG_HOME: '/c' } }, '/c/Code/User/mcp.json', '/u/.copilot/hooks/a2a.json'],
  ['vscode', { env: { VSCODE_PORTABLE: '/c' } }, '/c/user-data/User/mcp.json', '/u/.copilot/hooks/a2a.json'],
  [
    'vscode',
    { platform: 'darwin' },
    '/u/Library/Application Support/Code/User/mcp.json',
    '/u/.copilot/hooks/a2a.json',
  ],
  [
    'vscode',
    { platform: 'win32', userFolder: 'C:\\u', env: { APPDATA: 'D:\\r' } },
    'D:\\r\\Code\\User\\mcp.json',
    'C:\\u\\.copilot\\hooks\\a2a.json',
  ],
])('the files of %s follow %j', (host, difference, ...files) => {
  const layout = hostLayout(host, 'user', { ...machine, ...difference })
  expect([layout.servers[0].file, layout.hooks[0].file]).toEqual(files)
})
