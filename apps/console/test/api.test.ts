import { openPeer } from '@a2a/peer/test/harness.ts'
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
