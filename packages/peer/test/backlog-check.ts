import { emptyLocation, openAt } from '@a2a/absorption-store/test/harness.ts'
import { expect } from 'vitest'
import { all, decisionsOf } from './audit-harness.ts'
import { settableClock } from './harness.ts'
import { memoryNetwork, pair } from './network-harness.ts'
import { shareMany } from './pages-harness.ts'

/** A sync waits only for a rate of 1,000 a minute or more. */
export const perMinute = 1200

/** Counts messages against a sender's rate, at far less cost than sending them. */
export const spendRate = (store, sender, count, nowMs) =>
  store.write(async (tx) => {
    for (let spent = 0; spent < count; spent++)
      await tx.counters.increment({ name: 'messages', sender }, nowMs, 60_000)
  })

/** Pushes `size` lessons to a hub and pulls them from it. Each sync finds `room` messages left of its first minute. */
export async function checkBacklog({ size, room = perMinute }) {
  const clock = settableClock(Date.now())
  const limits = { messagesPerSenderPerMinute: perMinute, eventsPerSenderPerHour: 100 }
  const common = { now: clock.now, replayWindowSeconds: 86_400, limits }
  const network = memoryNetwork()
  const [hubStore, bobStore] = [await openAt(emptyLocation()), await openAt(emptyLocation())]
  const hub = await network.server('hub', { ...common, store: hubStore })
  const [ann, bob] = [await network.laptop(common), await network.laptop({ ...common, store: bobStore })]
  await pair(hub, ann, 'ann')
  await pair(hub, bob, 'bob')
  await shareMany(ann, size)

  /** Starts a minute of which all but the last seconds and `room` messages are spent. */
  async function spendRates(...senders) {
    if (room === perMinute) return
    clock.advance(60_000)
    for (const [store, sender] of senders) await spendRate(store, sender, perMinute - room, clock.now())
    clock.advance(57_000)
  }

  let waits = 0
  function onProgress({ resumesInSeconds }) {
    if (resumesInSeconds === undefined) return
    waits++
    clock.advance(resumesInSeconds * 1000)
  }
  await spendRates([hubStore, 'ann'])
  expect(await ann.sync({ onProgress })).toEqual([{ peer: 'hub', pulled: 0, pushed: size, waiting: 0 }])
  expect(waits).toBe(1)
  await spendRates([bobStore, 'hub'], [hubStore, 'bob'])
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
}
