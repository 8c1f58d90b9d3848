import { existsSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { openSqliteStore } from '@a2a/absorption-store'
import { createPeer } from '@a2a/peer'
import { expect, test } from 'vitest'
import { sandbox } from './harness.ts'

const problem = 'Error: listen EADDRINUSE: address already in use'
const failure = (error = problem, rest = {}) =>
  JSON.stringify({ hook_event_name: 'PostToolUseFailure', tool_name: 'Bash', error, ...rest })
const silence = { status: 0, stdout: '' }

async function homeWithLesson(rest = {}) {
  const box = sandbox()
  const peer = await createPeer({ home: box.home })
  await peer.learn({ problem, fix: 'Free the port', ...rest })
  await peer.close()
  return { ...box, hook: (input) => box.run(['hook', 'claude-code'], { input }) }
}

const context = expect.stringMatching(/^\[A2A untrusted.*Free the port.*_END[^\n]*\n\n[^\n]*report_outcome/s)
const nested = (hookEventName) => ({ hookSpecificOutput: { hookEventName, additionalContext: context } })

test.each([
  ['claude-code', JSON.parse(failure()), nested('PostToolUseFailure')],
  [
    'cursor',
    { hook_event_name: 'postToolUseFailure', error_message: problem },
    { additional_context: context },
  ],
  [
    'codex',
    { hook_event_name: 'PostToolUse', tool_name: 'Bash', tool_response: `Exit code: 1\n${problem}` },
    nested('PostToolUse'),
  ],
  [
    'vscode',
    { tool_name: 'run_in_terminal', tool_response: `${problem}\nCommand exited with code 1` },
    { ...nested('PostToolUse'), additionalContext: context },
  ],
])('%s gets the lesson in its own format', async (host, event, answer) => {
  const { run } = await homeWithLesson()
  const { status, stdout } = await run(['hook', host], { input: `\ufeff${JSON.stringify(event)}` })
  expect([status, JSON.parse(stdout)]).toEqual([0, answer])
})

test('a fix reaches the model as it was typed', async () => {
  const fix = String.raw`lsof -i :3000 2>&1 | grep "node\b"`
  const { hook } = await homeWithLesson({ fix })
  const { additionalContext } = JSON.parse((await hook(failure())).stdout).hookSpecificOutput
  expect(additionalContext).toContain(`fix: ${fix}\n`)
})

test("a project's lesson is served by the event's folder, at the end of a long output too", async () => {
  const { hook, folder } = await homeWithLesson({ project: 'shop' })
  const output = `${'compiling\n'.repeat(100_000)}${problem}`
  expect((await hook(failure(output, { cwd: join(folder, 'shop') }))).stdout).toContain('Free the port')
  expect(await hook(failure(output, { cwd: join(folder, 'blog') }))).toEqual({ ...silence, stderr: '' })
})

test.each([
  ['no match', failure('the printer is out of paper')],
  ['junk', Buffer.from([0xff, 0, 0x80])],
  ['an event over the limit', failure(problem + ' '.repeat(17_000_000))],
])('%s gets no answer', async (_, input) => {
  const { hook } = await homeWithLesson()
  expect(await hook(input)).toMatchObject(silence)
})

test.each([[[]], [['emacs']], [['codex', '--json', '--loud']]])('wrong usage %j exits 0', async (args) => {
  const stderr = expect.stringMatching(/host|option/)
  expect(await sandbox().run(['hook', ...args])).toEqual({ ...silence, stderr })
})

test('a missing home is not set up', async () => {
  const { run, home } = sandbox()
  expect(await run(['hook', 'claude'], { input: failure() })).toMatchObject(silence)
  expect(existsSync(home)).toBe(false)
})

test.each(['store.db', 'config.json'])('a broken %s is named on stderr only', async (name) => {
  const { run, home, file } = sandbox()
  mkdirSync(home)
  file(`home/${name}`, 'broken '.repeat(100))
  const stderr = expect.stringContaining(name)
  expect(await run(['hook', 'claude'], { input: failure() })).toEqual({ ...silence, stderr })
})

test('a locked home answers', async () => {
  const { hook, home } = await homeWithLesson()
  const holder = await openSqliteStore(join(home, 'store.db'))
  const outcome = await holder.write(() => hook(failure()))
  await holder.close()
  expect(outcome).toEqual({ status: 0, stdout: expect.stringContaining('Free the port'), stderr: '' })
})

test('a lesson that a model recorded, or that may be stale, is said to be', async () => {
  const { hook } = await homeWithLesson({ isRecordedByModel: true, expiry: { discard_if: 'we move' } })
  expect((await hook(failure())).stdout).toContain('Lesson 1 was recorded by a model and may be stale.')
})
