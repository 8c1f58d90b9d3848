import { join } from 'node:path'
import { openSqliteStore } from '@a2a/absorption-store'
import { expect, onTestFinished, test } from 'vitest'
import { createSearcher } from '../src/index.ts'
import { claimSync } from '../src/model/peers/sync-schedule.ts'
import { scratchHome } from './harness.ts'
import { learnAbout, memoryNetwork, pair, syncAll } from './network-harness.ts'

/** The hook and an MCP server each have their own connection to the laptop's store. */
async function syncedLaptop() {
  const [network, home, startMs] = [memoryNetwork(), scratchHome(), Date.now()]
  // The clock stands still, so that no backoff runs out on a busy machine.
  const now = () => startMs
  const [hub, laptop] = [
    await network.server('hub'),
    await network.laptop({ home, databaseUrl: undefined, now }),
  ]
  await pair(hub, laptop, 'ann', { shareRule: {} })
  await syncAll(laptop)
  const [hook, server] = [await createSearcher({ home, now }), await openSqliteStore(join(home, 'store.db'))]
  onTestFinished(() => hook.close())
  onTestFinished(() => server.close())
  return {
    network,
    laptop,
    hook,
    server,
    urgently: () => hook.claimDueSyncs({ isUrgent: true }),
    claimAsServer: async () => claimSync({ store: server, now: Date.now }, await server.peers.get('hub')),
  }
}

test('a sync that has been claimed is started again only to send something new', async () => {
  const { laptop, hook, urgently } = await syncedLaptop()
  expect([await hook.claimDueSyncs(), await urgently(), await urgently()]).toEqual([[], ['hub'], []])
  await learnAbout(laptop, 'linker')
  expect(await urgently()).toEqual(['hub'])
})

test('a new lesson is sent though another process claims the sync at the same moment', async () => {
  const { laptop, server, claimAsServer } = await syncedLaptop()
  await learnAbout(laptop, 'linker')
  const hook = await createSearcher({
    store: {
      ...server,
      outbox: {
        ...server.outbox,
        hasDue: (...args) => claimAsServer().then(() => server.outbox.hasDue(...args)),
      },
    },
  })
  await claimAsServer()
  expect(await hook.claimDueSyncs({ isUrgent: true })).toEqual(['hub'])
})

test('an urgent sync starts while another process holds the write lock', async () => {
  const { laptop, server, urgently } = await syncedLaptop()
  expect(await server.write(urgently)).toEqual(['hub'])
  await learnAbout(laptop, 'linker')
  expect(await server.write(urgently)).toEqual(['hub'])
})

test('after a failure a new lesson waits for the backoff, but not for a retry that another process has claimed', async () => {
  const { network, laptop, urgently, claimAsServer } = await syncedLaptop()
  await learnAbout(laptop, 'linker')
  network.hosts.clear()
  await laptop.sync()
  expect(await urgently()).toEqual([])
  await claimAsServer()
  expect(await urgently()).toEqual(['hub'])
})

test('rounds that fail together count as one failure, and a failed retry as another', async () => {
  const { network, laptop, server, claimAsServer } = await syncedLaptop()
  const failures = async () => (await server.peers.get('hub')).sync.failures
  network.hosts.clear()
  await Promise.all(Array.from({ length: 12 }, () => laptop.sync()))
  expect(await failures()).toBe(1)
  await claimAsServer()
  await laptop.sync()
  expect(await failures()).toBe(2)
})
