import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { callConsole, sandbox } from './harness.ts'

test('the demo absorbs what helps, refuses the rest, rolls back and fills each view of the console; an edited lesson gets another verdict', async () => {
  const box = sandbox()
  const { address: report, stop } = await box.startWithJson(
    'demo',
    '--console',
    '--save-lesson',
    'lesson.json',
  )
  const { results, rates } = report
  expect(results).toMatchObject({
    lesson: { status: 'absorbed', effect_summary: { metrics: { evidence: 'trial' } } },
    harmful: { status: 'rejected', reason: expect.stringMatching(/^trial_failed/) },
    injection: { status: 'rejected', reason: expect.stringMatching(/^content_policy/) },
  })
  expect(rates.after).toBeGreaterThan(Math.max(rates.before, rates.rolled_back) + 0.2)

  const call = (name, input) => callConsole(report.console, name, input)
  expect((await call('lessons', { status: 'isolated' })).items.map(({ isFlagged }) => isFlagged)).toEqual([
    false,
    true,
    false,
  ])
  expect(await call('overview')).toMatchObject({ proposals: 1, consents: 1 })
  expect((await call('sender', { name: 'alice' })).agreements).toHaveLength(1)
  expect(await call('promises', { asks: false })).toMatchObject([{ from: 'shop', is_broken: true }])
  expect(await stop()).toBe(0)

  const edited = JSON.parse(readFileSync(join(box.folder, 'lesson.json'), 'utf8'))
  edited.content.retry.attempts = 0
  const { status, stdout } = await box.run(['demo', '--lesson', box.file('lesson.json', edited)])
  expect(status).toBe(0)
  expect(stdout).toContain(`rejected  ${edited.id}`)
})
