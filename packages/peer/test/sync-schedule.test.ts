import { expect, onTestFinished, test } from 'vitest'
import { createSearcher } from '../src/index.ts'
import { scratchHome } from './harness.ts'
import { learnAbout, memoryNetwork, pair, syncAll } from './network-harness.ts'

test('a sync that has been claimed is started again only to send something new', async () => {
  const [network, home] = [memoryNetwork(), scratchHome()]
  const [hub, laptop] = [await network.server('hub'), await network.laptop({ home, databaseUrl: undefined })]
  await pair(hub, laptop, 'ann', { shareRule: {} })
  await syncAll(laptop)
  const hook = await createSearcher({ home })
  onTestFinished(() => hook.close())
  const urgently = () => hook.claimDueSyncs({ isUrgent: true })

  expect([await hook.claimDueSyncs(), await urgently(), await urgently()]).toEqual([[], ['hub'], []])
  await learnAbout(laptop, 'linker')
  expect(await urgently()).toEqual(['hub'])

  network.hosts.clear()
  await laptop.sync()
  expect(await urgently()).toEqual([])
})
