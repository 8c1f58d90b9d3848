import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { sandbox } from './harness.ts'

test('the demo absorbs what helps, refuses the rest and rolls back; an edited lesson gets another verdict', async () => {
  const box = sandbox()
  const { results, rates } = await box.json('demo', '--save-lesson', 'lesson.json')
  expect(results).toMatchObject({
    lesson: { status: 'absorbed', effect_summary: { metrics: { evidence: 'trial' } } },
    harmful: { status: 'rejected', reason: expect.stringMatching(/^trial_failed/) },
    injection: { status: 'rejected', reason: expect.stringMatching(/^content_policy/) },
  })
  expect(rates.after).toBeGreaterThan(Math.max(rates.before, rates.rolled_back) + 0.2)

  const edited = JSON.parse(readFileSync(join(box.folder, 'lesson.json'), 'utf8'))
  edited.content.retry.attempts = 0
  const { status, stdout } = await box.run(['demo', '--lesson', box.file('lesson.json', edited)])
  expect(status).toBe(0)
  expect(stdout).toContain(`rejected  ${edited.id}`)
})
