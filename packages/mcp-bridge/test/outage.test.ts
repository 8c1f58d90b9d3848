import { generateIdentity } from '@a2a/crypto'
import { storeWithOutage } from '@a2a/peer/test/outage-harness.ts'
import { expect, test } from 'vitest'
import { withAuthority } from '../src/authority/index.ts'
import { connect, connectForTasks, openPeer } from './harness.ts'

const retry = /overloaded: the store cannot be used now.*try again/
const lesson = { problem: 'the kiln overheats', fix: 'open it' }

test('while the store is down, each tool that needs it says to try again, and then works', async () => {
  const { store, outage } = await storeWithOutage()
  const { call, tasks } = await connectForTasks({ peer: await openPeer({ store, jobs: { work() {} } }) })
  outage.code = 'store_unavailable'
  for (const [name, args] of Object.entries({
    query_experience: { query: 'kiln overheats' },
    get_experience: { id: 'p' },
    record_experience: lesson,
    report_outcome: { id: 'p', outcome: 'helped' },
    get_commitment: { id: 'c' },
    work: {},
  }))
    expect([name, await call(name, args)]).toEqual([name, { error: expect.stringMatching(retry) }])
  await expect(tasks.waitFor('c')).rejects.toMatchObject({ data: { retryable: true } })

  outage.code = undefined
  expect((await call('record_experience', lesson)).value.status).toBe('active')
})

test('a grant that cannot be checked is not refused', async () => {
  const { store, outage } = await storeWithOutage()
  const peer = await openPeer({ store, trustedRoots: ['self'] })
  const holder = generateIdentity()
  const { chain } = await peer.grants.issue({ to: holder.current.jwk, actions: { record_experience: {} } })
  const { client } = await connect({ peer })
  const own = { chain, holder, audience: peer.identity().fingerprint }
  const request = await withAuthority({ name: 'record_experience', arguments: lesson }, own)

  outage.code = 'store_unavailable'
  await expect(client.callTool(request)).rejects.toMatchObject({
    message: expect.stringMatching(retry),
    data: { retryable: true },
  })
  outage.code = undefined
  expect((await client.callTool(request)).isError).toBeFalsy()
})
