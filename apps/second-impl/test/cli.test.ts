import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { connect } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, onTestFinished, test } from 'vitest'
import { VECTORS, validExport } from './audit-support.ts'
import { drain, PROPOSE, packet, scriptedPeer } from './support.ts'

const BIN = fileURLToPath(new URL('../bin/a2a-second.js', import.meta.url))

function start(args, key = '') {
  const child = spawn(process.execPath, [BIN, ...args], { env: { ...process.env, A2A_SIGN_KEY: key } })
  onTestFinished(() => void child.kill())
  return child
}

async function run(args, input = '', key = '') {
  const child = start(args, key)
  child.stdin.end(input)
  const [stdout, stderr, [code]] = await Promise.all([
    drain(child.stdout),
    drain(child.stderr),
    once(child, 'exit'),
  ])
  return { stdout, stderr, code }
}

test('serve and send talk under a key, and serve stops cleanly with a connection open', async () => {
  const server = start('serve --port 0 --sign-key k --replay-window 60 --core-constraint offline'.split(' '))
  const [, url, port] = /^Listening on (http:\/\/127\.0\.0\.1:(\d+))\n$/.exec(
    (await once(server.stdout, 'data'))[0],
  )
  const fromWindows = `\ufeff${JSON.stringify(packet(), null, 2).replaceAll('\n', '\r\n')}`
  const [kept, refused] = await Promise.all([
    run(['send', '-', '--to', url, '--json'], fromWindows, 'k'),
    run(['send', '-', '--to', url, '--sign-key', 'k'], JSON.stringify(PROPOSE)),
  ])
  expect([kept.code, JSON.parse(kept.stdout).status]).toEqual([0, 'isolated'])
  expect([refused.code, JSON.parse(refused.stdout).reason]).toEqual([1, expect.stringMatching(/^immutable/)])

  const idle = connect(Number(port), '127.0.0.1').on('error', () => {})
  await once(idle, 'connect')
  server.kill('SIGTERM')
  expect(await once(server, 'exit')).toEqual([0, null])
})

test("a peer's control codes reach neither stdout nor stderr", async () => {
  const codes = '\x1b[2J\x9b\x7f\u202e\n'
  const result = { packet_ref: 'a', status: 'rejected', reason: codes }
  const { url } = await scriptedPeer({ body: result }, { body: { ...result, [codes]: 1 } })
  const { stdout } = await run(['send', '-', '--to', url], JSON.stringify(packet()))
  const { stderr } = await run(['send', '-', '--to', url], JSON.stringify(packet()))
  expect(JSON.parse(stdout)).toEqual(result)
  expect(stderr).toContain('\\u001b[2J')
  for (const output of [stdout, stderr]) expect(output).toMatch(/^[ -~]+\n$/)
})

test('verify reads an export from stdin', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'a2a-second-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  writeFileSync(join(folder, 'jwks'), JSON.stringify(VECTORS.jwks))
  const { code, stdout } = await run(
    ['verify', '-', '--jwks', join(folder, 'jwks'), '--json'],
    validExport('A rotation'),
  )
  expect([code, JSON.parse(stdout)]).toMatchObject([0, { valid: true, records: 13, broken: 2 }])
})

test.each(['--help', 'serve -h', 'send - --help'])('`%s` shows the help', async (command) => {
  expect(await run(command.split(' '))).toEqual({
    code: 0,
    stdout: expect.stringContaining('Usage:'),
    stderr: '',
  })
})

test.each([
  ['fly', 2, 'serve, send or verify'],
  ['send -', 2, '--to'],
  ['serve --port 70000', 2, '--port'],
  ['serve --port 0 --replay-window 0', 2, '--replay-window'],
  ['serve --port 0 --host 0.0.0.0', 2, 'beyond loopback'],
  ['send - --to URL --sign-key -h', 2, '--sign-key=-'],
  ['send --to URL -- -h', 1, 'from -h'],
  ['send absent.json --to URL', 1, 'absent.json'],
])('`%s` fails in one line', async (command, code, cause) => {
  const { url } = await scriptedPeer({})
  const result = await run(command.replace('URL', url).split(' '))
  expect(result).toEqual({ code, stdout: '', stderr: expect.stringMatching(/^a2a-second: .+\n$/) })
  expect(result.stderr).toContain(cause)
})
