import { once } from 'node:events'
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { tamper } from '@a2a/absorption-store/test/sqlite-harness.ts'
import { createPeer } from '@a2a/peer'
import { lockStore } from '@a2a/peer/test/outage-harness.ts'
import { describe, expect, test, vi } from 'vitest'
import { packet, post, sandbox } from './harness.ts'

const statusOf = async (url) => (await fetch(url)).status
const soon = (check) => vi.waitFor(check, 30_000)

async function serve(box, ...args) {
  const server = box.start(['serve', '--port', '0', '--metrics-port', '0', ...args])
  const lines = createInterface(server.child.stdout)[Symbol.asyncIterator]()
  const nextUrl = async () => (await lines.next()).value.split(' ').at(-1)
  const [url, metricsUrl] = [await nextUrl(), await nextUrl()]
  return { ...server, url, metricsUrl, metrics: async () => (await fetch(metricsUrl)).text() }
}

test('metrics are on a loopback port of their own, and hold nothing that a sender wrote', async () => {
  const { url, metricsUrl, metrics } = await serve(sandbox())
  await post(url, packet('swordfish'))
  await post(url, 'swordfish')
  expect([await statusOf(`${url}/metrics`), await statusOf(`${url}/swordfish`)]).toEqual([404, 404])
  expect(new URL(metricsUrl).hostname).toBe('127.0.0.1')

  const text = await metrics()
  expect(text).not.toContain('swordfish')
  expect(text.split('\n')).toEqual(
    expect.arrayContaining([
      'a2a_messages_total{outcome="isolated",reason="isolated"} 1',
      'a2a_messages_total{outcome="rejected",reason="invalid_json"} 1',
      'a2a_request_duration_seconds_count{route="/a2a/message",status="400"} 1',
      'a2a_lessons{status="isolated"} 1',
      'a2a_log_records 3',
      'a2a_store_readable 1',
      ...[
        'a2a_commit_batch_writes_count',
        'a2a_commit_duration_seconds_count',
        'process_resident_memory_bytes',
      ].map((name) => expect.stringMatching(`^${name}.* [1-9]`)),
    ]),
  )
})

describe('on SIGTERM', () => {
  test('readiness fails, the delay is served, a reply that waits goes out and its trial is handed back', async () => {
    const box = sandbox()
    const { url, child, exited } = await serve(
      box,
      '--drain-delay',
      '3',
      '--trial-command',
      'touch asked; sleep 60',
    )
    const waiting = post(url, packet('slow'))
    await soon(() => expect(existsSync(join(box.folder, 'asked'))).toBe(true))
    child.kill('SIGTERM')
    await soon(async () => expect(await statusOf(`${url}/readyz`)).toBe(503))
    expect(await post(url, packet('late', { counter_example: true }))).toMatchObject({ http: 200 })

    expect(await waiting).toMatchObject({ http: 200, status: 'isolated' })
    expect(await exited).toEqual([0, null])
    expect((await box.json('show', 'slow')).trials).toMatchObject([
      { state: 'queued', attempt: 1, crashes: 0 },
    ])
  })

  test('a locked store holds it up no longer than the timeout, and gets no answer out of it', async () => {
    const box = sandbox()
    const { url, child, exited, stderr, metrics } = await serve(box, '--drain-timeout', '1')
    await lockStore(box.home)
    const waiting = post(url, packet('p')).catch(() => 'cut off')
    await soon(async () => expect(await metrics()).toContain('a2a_waiting_requests 1'))
    child.kill('SIGTERM')
    expect([await exited, await waiting]).toEqual([[0, null], 'cut off'])
    expect(await stderr).toContain('the time to drain is up')
  })

  test('a second signal ends it at once', async () => {
    const { url, child, exited } = await serve(sandbox(), '--drain-delay', '3600')
    child.kill('SIGTERM')
    await soon(async () => expect(await statusOf(`${url}/readyz`)).toBe(503))
    child.kill('SIGTERM')
    expect(await exited).toEqual([143, null])
  })
})

test('the doctor makes no home, and on a broken one lists every fault with what to do', async () => {
  const box = sandbox()
  expect((await box.run(['doctor'])).status).toBe(0)
  expect(existsSync(box.home)).toBe(false)

  mkdirSync(box.home, { mode: 0o700 })
  writeFileSync(join(box.home, 'config.json'), '{"prot": 1}')
  writeFileSync(join(box.home, 'store.db'), 'notes '.repeat(500), { mode: 0o644 })
  const { status, stdout } = await box.run(['doctor', '--full', '--json'])
  expect(status).toBe(1)
  expect(JSON.parse(stdout).findings.filter(({ status }) => status === 'wrong')).toMatchObject(
    ['config', 'permissions', 'store'].map((check) => ({ check, advice: expect.any(String) })),
  )
  expect(readdirSync(box.home)).toEqual(['config.json', 'store.db'])
})

test.each(['SIGTERM', 'SIGKILL'])(
  'a store that a newer release left on %s is refused byte for byte',
  async (signal) => {
    const box = sandbox()
    const server = await box.serve()
    await post(server.url, packet('p'))
    tamper(join(box.home, 'store.db'), 'INSERT INTO migrations VALUES (99)')
    await server.stop(signal)
    const files = () =>
      readdirSync(box.home).flatMap((name) =>
        name.endsWith('-shm') ? [] : [name, readFileSync(join(box.home, name), 'latin1')],
      )
    const before = files()
    expect(before.includes('store.db-wal')).toBe(signal === 'SIGKILL')

    for (const args of [['serve', '--port', '0'], ['list'], ['backup', 'copy.db'], ['doctor']]) {
      const { status, stdout, stderr } = await box.run(args)
      expect([status, stdout + stderr]).toEqual([1, expect.stringContaining('format 99')])
      expect(files().join() === before.join(), args[0]).toBe(true)
    }
  },
)

test('show, list, export and approve say that purged content is gone', async () => {
  const box = sandbox()
  const earlier = await createPeer({ home: box.home, now: () => Date.now() - 3 * 86_400_000 })
  await earlier.importPacket(packet('old', { counter_example: true }))
  await earlier.reject('old')
  await earlier.close()
  box.file('home/config.json', { retention: { rejectedDays: 2 } })
  const { child } = box.start(['serve', '--port', '0'])
  await once(child.stdout, 'data')

  await soon(async () => expect((await box.run(['show', 'old'])).stdout).toContain('Its content is gone'))
  expect((await box.run(['list'])).stdout).toContain('(content removed)')
  expect(await box.run(['export', '--all'])).toEqual({
    status: 0,
    stdout: '',
    stderr: expect.stringContaining('Left out 1'),
  })
  expect((await box.json('approve', 'old')).error.code).toBe('content_purged')
})
