import { existsSync, mkdirSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { noteHookFired } from '../src/hosts/last-event.ts'
import { bin } from './harness.ts'
import { user } from './install-harness.ts'

const hookFindings = async ({ json }) =>
  (await json('doctor')).findings.filter(({ check }) => check === 'hook')

const finding = (status, text) => expect.objectContaining({ status, message: expect.stringContaining(text) })

test('the doctor says of each installed hook whether and when it fired', async () => {
  const box = user()
  await Promise.all(['codex', 'copilot', 'opencode'].map((host) => box.run(['install', host])))
  mkdirSync(box.home, { mode: 0o700 })
  noteHookFired(box.home, 'opencode')
  utimesSync(join(box.home, 'hooks', 'opencode'), 86_400, 86_400)
  expect(await hookFindings(box)).toEqual([
    finding('skipped', 'codex has not fired yet'),
    finding('skipped', 'copilot has not fired yet'),
    finding('ok', 'opencode last fired at 1970-01-02T00:00:00Z'),
  ])

  noteHookFired(box.home, 'opencode')
  expect((await hookFindings(box))[2].message).not.toContain('1970')
})

test('an outdated install, a missing file and broken settings are faults', async () => {
  const failureOnly = (command) => ({ hooks: { PostToolUseFailure: [{ hooks: [{ command }] }] } })
  const box = user({
    '.claude/settings.json': failureOnly(`'${process.execPath}' '${bin}' hook claude-code`),
    '.cursor/hooks.json': '{"hooks": {"stop": [{"command": "/n /a2a.js hook cursor"}',
  })
  await box.run(['install', 'gemini'])
  box.put('.gemini/settings.json', box.read('.gemini/settings.json').replaceAll(bin, '/gone/a2a.js'))
  expect(await hookFindings(box)).toEqual([
    {
      check: 'hook',
      status: 'wrong',
      message: expect.stringContaining('outdated'),
      advice: 'run "a2a install claude-code"',
    },
    finding('wrong', 'not valid JSON'),
    finding('wrong', '/gone/a2a.js, which is missing'),
  ])
  expect((await box.run(['doctor'])).status).toBe(1)
})

test('marking a hook neither creates the home nor throws', () => {
  const { home } = user()
  noteHookFired(home, 'codex')
  expect(existsSync(home)).toBe(false)
})
