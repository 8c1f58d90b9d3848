import { readdirSync } from 'node:fs'
import { expect, test } from 'vitest'
import { callConsole, sandbox } from './harness.ts'

test('the demo leaves something in each view of the console', async () => {
  const box = sandbox()
  const { address, stop } = await box.startWithJson('demo', '--console')
  const call = (name, input) => callConsole(address.console, name, input)
  expect((await call('lessons', { status: 'isolated' })).items.map(({ isFlagged }) => isFlagged)).toEqual([
    false,
    true,
    false,
  ])
  expect(await call('overview')).toMatchObject({ proposals: 1, consents: 1 })
  expect((await call('sender', { name: 'carol' })).agreements).toHaveLength(1)
  expect(await call('promises', { asks: false })).toMatchObject([{ from: 'shop', is_broken: true }])
  const { items: active } = await call('lessons', { status: 'active' })
  expect(active.map(({ evidence }) => evidence)).toEqual(expect.arrayContaining(['trust', 'field', 'trial']))
  expect(await stop()).toBe(0)
  expect(readdirSync(box.folder)).toEqual([])
})
