import { expect, test } from 'vitest'
import { all, decisionsOf } from './audit-harness.ts'
import { packet, settableClock } from './harness.ts'
import { memoryNetwork, pair, syncAll, team } from './network-harness.ts'
import { routesCalled, shareMany } from './pages-harness.ts'

test('one sync moves a backlog that is larger than the rates, in either direction, with every record', async () => {
  const size = 1500
  const clock = settableClock(Date.now())
  const limits = { messagesPerSenderPerMinute: 1200, eventsPerSenderPerHour: 100 }
  const common = { now: clock.now, replayWindowSeconds: 86_400, limits }
  const network = memoryNetwork()
  const hub = await network.server('hub', common)
  const [ann, bob] = [await network.laptop(common), await network.laptop(common)]
  await pair(hub, ann, 'ann')
  await pair(hub, bob, 'bob')
  await shareMany(ann, size)

  let waits = 0
  function onProgress({ resumesInSeconds }) {
    if (resumesInSeconds === undefined) return
    waits++
    clock.advance(resumesInSeconds * 1000)
  }
  expect(await ann.sync({ onProgress })).toEqual([{ peer: 'hub', pulled: 0, pushed: size, waiting: 0 }])
  expect(waits).toBe(1)
  expect(await bob.sync({ onProgress })).toEqual([{ peer: 'hub', pulled: size, pushed: size, waiting: 0 }])
  expect(waits).toBeGreaterThan(1)

  expect([
    (await bob.list({ status: 'active', limit: size })).length,
    await decisionsOf(bob, { outcome: 'deny' }),
  ]).toEqual([size, []])
  for (const sender of [ann, hub]) {
    const verdicts = (await decisionsOf(sender)).filter(({ reason }) => reason === 'verdict')
    expect(verdicts).toHaveLength(size)
    expect((await all(sender.audit.received())).length).toBeGreaterThanOrEqual(size)
  }
}, 300_000)

test('a page is cut to fit in a request', async () => {
  const { network, hub, ann } = await team()
  for (const id of 'abcd') await ann.importPacket(packet(id, { id, pad: Array(70_000).fill(123) }))
  await ann.share([...'abcd'])
  await syncAll(ann)
  expect([routesCalled(network), (await hub.list()).length]).toEqual([['push', 'message'], 4])
})

test('closing a peer ends the wait for a rate, and the rest stays queued', async () => {
  const clock = settableClock(Date.now())
  const { ann } = await team({ now: clock.now, limits: { messagesPerSenderPerMinute: 1100 } })
  await shareMany(ann, 1200)
  const ticks = []
  const onProgress = ({ resumesInSeconds }) => resumesInSeconds && ticks.push(ann.close())
  const [report] = await ann.sync({ onProgress })
  expect([ticks.length, report.pushed + report.waiting]).toEqual([1, 1200])
  expect(report.error).toMatch(/closed/)
}, 300_000)
