import { execFileSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { openSqliteStore } from '@a2a/absorption-store'
import { createPeer } from '@a2a/peer'
import { DatabaseSync } from '@photostructure/sqlite'
import { expect, onTestFinished, test } from 'vitest'
import { bin, sandbox } from './harness.ts'
import { problem as diskProblem, homeOn, testWithMounts } from './mounts.ts'

const problem = 'fatal: the deploy lock is held by another pipeline'
const fix = 'Run make unlock'

const call = (run, command, rest) =>
  JSON.stringify({ session_id: run, tool_use_id: randomUUID(), tool_input: { command }, ...rest })
const failed = (run, error = problem) =>
  call(run, 'make deploy', { hook_event_name: 'PostToolUseFailure', error })
const passed = (run, command, stdout = '') =>
  call(run, command, { hook_event_name: 'PostToolUse', tool_response: { stdout } })

// A hook that reaches its deadline says so on stderr, so these also show that it did not stall.
const silent = { status: 0, stdout: '', stderr: '' }
const served = { status: 0, stdout: expect.stringContaining(fix), stderr: '' }

async function laptop() {
  const box = sandbox()
  await box.json('learn', '--problem', problem, '--fix', fix)
  return { ...box, hook: (input) => box.run(['hook', 'claude-code'], { input }) }
}

test('while another process holds the write lock, a lesson is served and every event ends', async () => {
  const { hook, home } = await laptop()
  await hook(failed('open'))
  const holder = await openSqliteStore(join(home, 'store.db'))
  onTestFinished(() => holder.close())
  const stop = JSON.stringify({ hook_event_name: 'Stop', session_id: 'open' })
  expect(
    await holder.write(() => Promise.all([failed('new'), passed('open', 'ls'), stop].map(hook))),
  ).toEqual([served, silent, { ...silent, stderr: expect.stringContaining('write lock') }])
})

test('a store that cannot even be read is given up well before the deadline', async () => {
  const { hook, home } = await laptop()
  const holder = new DatabaseSync(join(home, 'store.db'))
  onTestFinished(() => holder.close())
  holder.exec('PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE')
  expect(await hook(failed('one'))).toEqual({
    ...silent,
    stderr: expect.stringContaining('waiting for the store'),
  })
})

for (const mount of ['read-only', 'full']) {
  testWithMounts(`a home on a ${mount} disk serves its lessons`, async () => {
    const { run } = await homeOn(mount, 'closed')
    const stdout = expect.stringContaining('Prune the build cache')
    expect(await run(['hook', 'claude-code'], failed('one', diskProblem))).toEqual({ ...served, stdout })
    expect(await run(['hook', 'claude-code'], passed('one', 'make deploy'))).toEqual(silent)
  })
}

test('events of almost the full size open and resolve an episode', async () => {
  const { hook, json } = await laptop()
  const log = Array.from({ length: 400_000 }, (_, n) => `compiled src/part-${n}.c in ${n % 90} ms\n`).join('')
  expect(failed('one', log).length).toBeGreaterThan(14_000_000)
  expect(await hook(failed('one', log + problem))).toEqual(served)
  expect(await hook(passed('one', 'make deploy | cat', log))).toEqual(silent)
  expect(await json('episodes')).toMatchObject([{ status: 'resolved', error: problem }])
})

test('a store of format 1 serves its lessons while it is locked, and takes episodes once it is not', async () => {
  const { run, home, json } = sandbox()
  const recorded = (name) =>
    gunzipSync(
      readFileSync(new URL(`../../../packages/peer/test/release/formats/1/${name}.gz`, import.meta.url)),
    )
  mkdirSync(home)
  for (const name of ['store.db', 'identity.json']) writeFileSync(join(home, name), recorded(name))
  const holder = new DatabaseSync(join(home, 'store.db'))
  // The recorded lesson is too vague to match a failure, and the recorded peers are not to be called.
  const error = 'fatal: the cache lock is held by another pipeline'
  holder.exec(`UPDATE lessons SET packet = replace(packet, 'The cache fails', '${error}');
    UPDATE peers SET record = json_remove(record, '$.url');
    PRAGMA journal_mode = WAL;
    BEGIN IMMEDIATE`)
  const hook = (name) => run(['hook', 'claude-code'], { input: failed(name, error) })

  expect(await hook('locked')).toEqual({ ...served, stdout: expect.stringContaining('Mend the cache') })
  holder.exec('ROLLBACK')
  holder.close()
  expect(await hook('free')).toEqual({ ...served, stdout: expect.stringContaining('Mend the cache') })
  expect(await json('episodes')).toMatchObject([{ run: 'free' }])
})

test('the hook has ended while its sync still waits for a hub that never answers', async () => {
  const { hook, json } = await laptop()
  const hub = await createPeer()
  const { url } = await hub.listen({ port: 0 })
  await json('join', (await hub.invite({ url })).code, '--trust', 'absorb')
  await hub.close()
  const deaf = createServer().listen(Number(new URL(url).port), '127.0.0.1')
  const connected = once(deaf, 'connection')

  expect(await hook(JSON.stringify({ hook_event_name: 'SessionStart', session_id: 'one' }))).toEqual(silent)
  const [socket] = await connected
  expect(await hook(failed('one'))).toEqual(served)
  expect(await hook(passed('one', 'make deploy'))).toEqual(silent)
  expect(socket.destroyed).toBe(false)

  deaf.close()
  socket.destroy()
  await expect.poll(async () => (await json('peers'))[0].last_sync?.error, { timeout: 60_000 }).toBeDefined()
})

test("a turn's end sends a new lesson, though the store is too busy to end the run", async () => {
  const { hook, json, home } = await laptop()
  const hub = await createPeer()
  onTestFinished(() => hub.close())
  const { url } = await hub.listen({ port: 0 })
  await json('join', (await hub.invite({ url, trust: 'absorb' })).code, '--share-recorded')
  await hook(failed('open'))
  const peer = await createPeer({ home })
  onTestFinished(() => peer.close())
  await expect.poll(async () => (await peer.peers())[0].last_sync, { timeout: 60_000 }).toBeDefined()
  const lesson = await peer.learn({ problem: 'error: the linker ran out of memory', fix: 'Link with lld' })

  const holder = await openSqliteStore(join(home, 'store.db'))
  onTestFinished(() => holder.close())
  const stop = JSON.stringify({ hook_event_name: 'Stop', session_id: 'open' })
  expect(await holder.write(() => hook(stop))).toEqual({
    ...silent,
    stderr: expect.stringContaining('write lock'),
  })
  await expect
    .poll(async () => (await hub.list()).map(({ id }) => id), { timeout: 30_000 })
    .toContain(lesson.id)
})

test('twenty hooks at once, in a home that is not there yet, lose no episode and no command', async () => {
  const { run, json } = sandbox()
  const runs = ['a', 'b', 'c', 'd', 'e']
  async function twenty(eventOf) {
    const events = runs.flatMap((name) => [0, 1, 2, 3].map((n) => eventOf(name, n)))
    const outcomes = await Promise.all(events.map((input) => run(['hook', 'claude-code'], { input })))
    expect(outcomes).toEqual(events.map(() => silent))
  }

  await twenty((name, n) =>
    failed(name, `fatal: the ${['deploy', 'cache', 'queue', 'index'][n]} lock is held`),
  )
  await twenty((name) => passed(name, 'ls'))
  const episodes = await json('episodes')
  // Each episode counts the failures of its run that came after it, and then four passes.
  const commandsOf = (name) => episodes.filter(({ run }) => run === name).map(({ commands }) => commands)
  expect(runs.map((name) => commandsOf(name).toSorted())).toEqual(runs.map(() => [4, 5, 6, 7]))
})

test('a host that has closed its end of the output still has its episode noted', async () => {
  const { start, json } = await laptop()
  const { child, exited, stderr } = start(['hook', 'claude-code'])
  child.stdout.destroy()
  child.stdin.end(failed('one'))
  expect([await exited, await stderr]).toEqual([[0, null], ''])
  expect(await json('episodes')).toMatchObject([{ run: 'one' }])
})

test('an installation serves lessons with a code cache that V8 refuses, and writes none', async () => {
  const { folder, env } = await laptop()
  const [original, copy] = [join(bin, '..', '..'), join(folder, 'a2a')]
  for (const name of ['bin', 'dist', 'package.json'])
    cpSync(join(original, name), join(copy, name), { recursive: true })
  symlinkSync(join(original, 'node_modules'), join(copy, 'node_modules'), 'junction')
  const caches = readdirSync(join(copy, 'dist'))
    .filter((name) => name.endsWith('.cache'))
    .map((name) => join(copy, 'dist', name))
  for (const path of caches) writeFileSync(path, 'from another V8')

  const args = [join(copy, 'bin', 'a2a.js'), 'hook', 'claude-code']
  expect(
    execFileSync(process.execPath, args, { env, cwd: folder, input: failed('one'), encoding: 'utf8' }),
  ).toContain(fix)
  expect(new Set(caches.map((path) => readFileSync(path, 'utf8')))).toEqual(new Set(['from another V8']))
})
