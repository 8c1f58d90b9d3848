import { openPeer, packet } from '@a2a/peer/test/harness.ts'
import { expect, test } from 'vitest'
import { apiSuite } from './api-suite.ts'
import { openConsole } from './harness.ts'

apiSuite(() => ({}))

test('a log that was tampered with does not verify', async () => {
  const peer = await openPeer()
  for (const problem of ['one', 'two']) await peer.learn({ problem, fix: 'Mend it' })
  async function* withARecordLeftOut() {
    let number = 0
    for await (const line of peer.audit.export()) if (++number !== 3) yield line
  }
  const { call } = await openConsole({ ...peer, audit: { ...peer.audit, export: withARecordLeftOut } })
  await expect.poll(() => call('verification'), { timeout: 20_000 }).toMatchObject({ state: 'faulty' })
})

test('a lesson of many or long keys is answered in proportion to its size, and whole', async () => {
  const { peer, call } = await openConsole()
  const content = { ['k '.repeat(20_000)]: Array(10_000).fill(0), z: 'the last words' }
  await peer.deliver(packet('wide', content))
  const lesson = await call('lesson', { id: 'wide' })
  expect(JSON.parse(lesson.content[0].text)).toEqual(content)
  expect(JSON.stringify(lesson).length).toBeLessThan(2 * JSON.stringify(content).length)
})
