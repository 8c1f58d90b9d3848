import { mkdirSync, readdirSync } from 'node:fs'
import { describe, expect, test, vi } from 'vitest'
import { packet, post, sandbox } from './harness.ts'

/** Scores 1 when a lesson mentions a cache. It answers nothing while the file `hold` exists. */
const evaluatorSource = `
  const { existsSync } = require('node:fs')
  require('node:readline').createInterface(process.stdin).on('line', (line) => {
    if (!existsSync('hold')) console.log(JSON.stringify({ score: Number(JSON.parse(line).context.includes('cache')) }))
  })`
const trialCommand = (box) => `"${process.execPath}" ${box.file('evaluate.cjs', evaluatorSource)}`

function configure(box, config) {
  mkdirSync(box.home, { recursive: true })
  box.file('home/config.json', config)
}

describe('two homes', () => {
  test('learn, send, review and roll back, beside a running server', async () => {
    const [alice, bob] = [sandbox(), sandbox()]
    const server = await bob.serve('--sign-key-file', bob.file('key', 'secret\n'), '--replay-window', '60')
    const { id } = await alice.json(
      'learn',
      '--problem',
      'Slow build',
      '--fix',
      'Use the cache',
      '--tag',
      'ci',
    )
    const send = () => alice.run(['send', id, '--to', server.url], { env: { A2A_SIGN_KEY: 'secret' } })

    expect(await send()).toMatchObject({ status: 0, stdout: expect.stringMatching(/^isolated/) })
    expect(await bob.json('list', '--status', 'isolated')).toMatchObject([{ id, sender: 'shared-key' }])
    const { delta_id } = await bob.json('approve', id)
    expect(await send()).toMatchObject({ status: 0, stdout: expect.stringMatching(/^absorbed/) })
    await bob.run(['rollback', delta_id])
    expect(await send()).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/^rejected.*\n {2}rolled_back/),
    })
    expect((await bob.json('show', id)).history).toHaveLength(3)

    const { status, stderr } = await server.stop('SIGTERM')
    expect(status).toBe(0)
    expect(stderr).not.toContain('secret')
    const messages = stderr
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).msg)
    expect(messages).toEqual(['listening', 'answered', 'answered', 'answered', 'stopping'])
  })

  test('a trial command decides, and a trial cut short by SIGKILL is resumed', async () => {
    const box = sandbox()
    configure(box, { trials: { command: trialCommand(box), replyWaitMs: 300 } })
    box.file('hold', '')
    const first = await box.serve()
    expect((await post(first.url, packet('a', { fix: 'cache' }))).status).toBe('isolated')
    await vi.waitFor(
      async () => expect((await box.json('show', 'a')).trials[0].state).toBe('running'),
      20_000,
    )
    await first.stop('SIGKILL')

    const other = sandbox()
    const second = await other.serve('--home', box.home, '--trial-command', trialCommand(other))
    await vi.waitFor(
      async () => expect((await post(second.url, packet('a', { fix: 'cache' }))).status).toBe('absorbed'),
      30_000,
    )
    expect((await box.json('show', 'a')).history.map(({ kind }) => kind)).toContain('trial_resumed')
  })

  test('a lesson that arrived before there was an evaluator can be tried later', async () => {
    const box = sandbox()
    await post((await box.serve()).url, packet('a', { fix: 'cache' }))
    expect(await box.json('trial', 'a', '--trial-command', trialCommand(box))).toMatchObject({
      status: 'active',
      evidence: 'trial',
    })
  })

  test('an ephemeral server leaves nothing behind', async () => {
    const box = sandbox()
    const server = await box.serve('--ephemeral')
    await post(server.url, packet('a'))
    await server.stop('SIGINT')
    expect(readdirSync(box.folder)).toEqual([])
  })
})

describe('files', () => {
  test('send alike however they were saved, and from standard input', async () => {
    const box = sandbox()
    const { url } = await box.serve()
    const text = `\ufeff${JSON.stringify(packet('a', { tip: 'café 😀' }), null, 2).replaceAll('\n', '\r\n')}\r\n`
    const results = await Promise.all([
      box.run(['send', box.file('bom.json', text), '--to', url]),
      box.run(['send', box.file('utf16.json', Buffer.from(text, 'utf16le')), '--to', url]),
      box.run(['send', '-', '--to', url], { input: text.slice(1) }),
    ])
    expect(results.map(({ status }) => status)).toEqual([0, 0, 0])
    expect(await box.json('list')).toMatchObject([{ packet: { content: { tip: 'café 😀' } } }])
  })

  test('can hold a message of any kind', async () => {
    const box = sandbox()
    const { url } = await box.serve()
    const profile = box.file('profile.json', { constraints: [], improvement_prefs: [], shareable_types: [] })
    expect(await box.json('send', profile, '--to', url)).toEqual({ ack: true, type: 'profile_ack' })
  })
})

describe('a failure is one clear line', () => {
  const oneLine = (pattern) => expect.stringMatching(new RegExp(`^[^\\n]*${pattern}[^\\n]*\\n$`))

  test('for a busy port, a wrong key and a peer that is gone', async () => {
    const box = sandbox()
    const server = await box.serve('--sign-key', 'right')
    const send = ['send', box.file('a.json', packet('a')), '--to', server.url]
    expect(await box.run(['serve', '--port', new URL(server.url).port])).toMatchObject({
      status: 1,
      stderr: oneLine('already in use'),
    })
    expect(await box.run([...send, '--sign-key', 'wrong'])).toMatchObject({
      status: 1,
      stderr: oneLine('key'),
    })
    await server.stop('SIGTERM')
    expect(await box.run(send)).toMatchObject({ status: 1, stdout: '', stderr: oneLine('transport failure') })
  })

  test.for([
    ['{"port": 80,}', 'config.json.*line 1, column 13'],
    [{ prot: 80 }, 'config.json.*prot'],
    [{ trials: { rules: { alpha: 2 } } }, 'trials.rules.*alpha'],
    [{ limits: { liveNonces: 'many' } }, 'limits.liveNonces'],
  ])('for the config %j', async ([config, cause]) => {
    const box = sandbox()
    configure(box, config)
    expect(await box.run(['serve', '--port', '0'])).toMatchObject({ status: 1, stderr: oneLine(cause) })
  })

  test.for([
    [['serve', '--port', '99999'], 2, '0 to 65535'],
    [['learn', '--problem', 'x'], 2, '--fix'],
    [['serve', '--host', '0.0.0.0'], 1, 'set a signing key'],
    [['send', 'missing.json', '--to', 'http://127.0.0.1:1'], 1, 'neither a file nor'],
    [['rollback', 'nothing'], 1, 'no lesson has the id nothing'],
  ])('for %j', async ([args, status, cause]) => {
    const result = await sandbox().run([...args, '--json'])
    expect(result).toMatchObject({ status, stderr: oneLine(cause) })
    expect(JSON.parse(result.stdout).error.message).toMatch(cause)
  })
})

test("a peer's text cannot act on the terminal or the log", async () => {
  const box = sandbox()
  const hostile = 'a\x1b[2J\x9b31m\u202e\nHistory'
  const server = await box.serve()
  await post(server.url, packet(hostile, { [hostile]: hostile }))
  const outputs = await Promise.all(
    [['list'], ['show', hostile], ['list', '--json']].map((args) => box.run(args)),
  )

  for (const text of [...outputs.map(({ stdout }) => stdout), (await server.stop('SIGTERM')).stderr]) {
    expect(text).toContain('\\u001b[2J\\u009b31m\\u202e')
    expect(text.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cf}]/u)
  }
  expect(outputs[1].stdout.match(/^History/gm)).toHaveLength(1)
  expect(JSON.parse(outputs[2].stdout)[0].id).toBe(hostile)
})
