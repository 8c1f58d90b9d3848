import { join } from 'node:path'
import { openSqliteStore } from '@a2a/absorption-store'
import { expect, test } from 'vitest'
import { examineHome } from '../src/index.ts'
import { openPeer, packet, scratchHome, settableClock } from './harness.ts'

const content = { tip: 'Bill zorblatt by hand' }

test('retracting one of two rejected copies that supersede each other ends', async () => {
  const peer = await openPeer()
  const held = { prior_outcomes: { last_status: 'isolated' } }
  await peer.importPacket(packet('one', { ...content, supersedes: 'two' }, held))
  await peer.importPacket(packet('two', { ...content, supersedes: 'one' }, held))
  await peer.reject('one')
  await peer.reject('two')
  expect(await peer.retract('one')).toMatchObject({ id: 'one', status: 'rejected' })
})

test('an erasure clears what a purged copy quotes', async () => {
  const clock = settableClock()
  const peer = await openPeer({ now: clock.now })
  await peer.deliver(packet('old', content))
  await peer.deliver(packet('new', content))
  const { delta_id } = await peer.reject('old', { reason: 'it names zorblatt' })
  clock.advance(31 * 86_400_000)
  expect(await peer.operation.tidy()).toMatchObject({ lessons: 1 })
  expect(JSON.stringify(await peer.show('old'))).toContain('zorblatt')

  expect(await peer.erase('new')).toMatchObject({ erased_copies: [delta_id], near_copies: [] })
  expect(JSON.stringify(await peer.show('old'))).not.toContain('zorblatt')
  expect(await peer.erase('new')).toMatchObject({ erased_copies: [] })
})

test('the doctor reports an erasure that is still in the file, until a sync clears it', async () => {
  const home = scratchHome()
  const store = await openSqliteStore(join(home, 'store.db'))
  await store.write((tx) => tx.requestScrub())
  await store.close()
  const finding = async () => (await examineHome({ home })).find(({ check }) => check === 'erasures')
  expect(await finding()).toMatchObject({ status: 'wrong', message: expect.stringMatching(/^1 not yet/) })

  await (await openPeer({ home, databaseUrl: undefined })).sync()
  expect(await finding()).toMatchObject({ status: 'ok' })
})
