import { expect, test } from 'vitest'
import { callConsole, sandbox } from './harness.ts'

test('the console serves the home on a port of its own, and the command line sees its decisions', async () => {
  const box = sandbox()
  const { delta_id } = await box.json('learn', '--problem', 'The build fails', '--fix', 'Mend it')
  const { address, stop } = await box.startWithJson('console')
  expect(address.url).toBe(`http://127.0.0.1:${address.port}/#token=${address.token}`)
  expect(await (await fetch(address.url)).text()).toContain('<title>a2a console</title>')

  await callConsole(address, 'decide', { action: 'rollback', lessons: [{ id: delta_id, status: 'active' }] })
  expect(await box.json('list', '--containing', 'build', '--peer', 'local')).toMatchObject([
    { status: 'rolled_back' },
  ])
  expect(await stop()).toBe(0)
  expect(await box.run(['console', '--port', '8002'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("the peer's port"),
  })
})
