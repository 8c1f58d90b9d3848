import { emptyLocation, openAt } from '@a2a/absorption-store/test/harness.ts'
import { expect, test } from 'vitest'
import { checkBacklog, perMinute, spendRate } from './backlog-check.ts'
import { packet, settableClock } from './harness.ts'
import { syncAll, team } from './network-harness.ts'
import { routesCalled, shareMany } from './pages-harness.ts'

test('one sync moves a backlog that is larger than what is left of the rates, in either direction, with every record', () =>
  checkBacklog({ size: 300, room: 150 }))

test('a page is cut to fit in a request', async () => {
  const { network, hub, ann } = await team()
  for (const id of 'abcd') await ann.importPacket(packet(id, { id, pad: Array(70_000).fill(123) }))
  await ann.share([...'abcd'])
  await syncAll(ann)
  expect([routesCalled(network), (await hub.list()).length]).toEqual([['push', 'message'], 4])
})

test('closing a peer ends the wait for a rate, and the rest stays queued', async () => {
  const clock = settableClock(Date.now())
  const store = await openAt(emptyLocation())
  const { ann } = await team({ store, now: clock.now, limits: { messagesPerSenderPerMinute: perMinute } })
  await shareMany(ann, 150)
  await spendRate(store, 'ann', perMinute - 110, clock.now())
  clock.advance(57_000)
  const ticks = []
  const onProgress = ({ resumesInSeconds }) => resumesInSeconds && ticks.push(ann.close())
  const [report] = await ann.sync({ onProgress })
  expect([ticks.length, report.pushed + report.waiting]).toEqual([1, 150])
  expect(report.error).toMatch(/closed/)
})

test('the feed is paged, by count and by size', async () => {
  const { hub, ann } = await team()
  const big = 'word '.repeat(150_000)
  await Promise.all(
    Array.from({ length: 130 }, (_, index) =>
      hub.importPacket(packet(`p${index}`, { index, text: index < 7 ? big : '' })),
    ),
  )
  await hub.updatePeer('ann', { shareRule: {} })
  expect(await ann.sync()).toMatchObject([{ pulled: 130, waiting: 0 }])
  expect(await ann.list({ status: 'active' })).toHaveLength(130)
})
