import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { all, verifiedLog } from './audit-harness.ts'
import { injection, openPeer, packet, scratchHome, settableClock, sumOfGains } from './harness.ts'

const dayMs = 86_400_000

async function withRejected(options = {}, content = { tip: 'the word is swordfish' }) {
  const { now, advance } = settableClock()
  const peer = await openPeer({ now, ...options })
  await peer.deliver(packet('bad', content))
  await peer.reject('bad')
  return { peer, advance, content }
}

describe('a rejected lesson', () => {
  test('loses its content after 30 days and no sooner, and no other lesson does', async () => {
    const { peer, advance } = await withRejected()
    for (const id of ['waiting', 'used', 'undone']) await peer.deliver(packet(id))
    for (const id of ['used', 'undone']) await peer.approve(id)
    await peer.rollback('undone')
    const before = await all(peer.audit.query())

    advance(30 * dayMs)
    expect((await peer.operation.tidy()).lessons).toBe(0)
    advance(1)
    expect((await peer.operation.tidy()).lessons).toBe(1)
    expect((await peer.operation.tidy()).lessons).toBe(0)

    const lesson = await peer.show('bad')
    expect(lesson).toMatchObject({ status: 'rejected', purged_at: expect.any(String) })
    expect(JSON.stringify(lesson)).not.toContain('swordfish')
    const after = await all(peer.audit.query())
    expect(after.slice(0, -1)).toEqual(before)
    expect(after.at(-1).claims).toMatchObject({ reason: 'purged', subject: lesson.packet_digest })
    await verifiedLog(peer)
  })

  test('gets the same answer when it is sent again, and its content stays out until a copy is approved', async () => {
    const { peer, advance, content } = await withRejected({ retention: { rejectedDays: 1 } })
    await peer.deliver(packet('hostile', injection))
    const answers = async () => [
      await peer.deliver(packet('bad', content)),
      await peer.deliver(packet('hostile', injection)),
    ]
    const before = await answers()
    advance(2 * dayMs)
    expect((await peer.operation.tidy()).lessons).toBe(2)

    expect(await answers()).toEqual(before)
    expect((await peer.show('bad')).packet.content).toEqual({})
    await expect(peer.approve('bad')).rejects.toMatchObject({ code: 'content_purged' })
    expect((await peer.deliver(packet('copy', content))).reason).toMatch(/^declined: the same content/)
    const { lesson } = await peer.importPacket(packet('imported', content))
    expect(lesson.status).toBe('rejected')
    expect(await peer.approve('imported')).toMatchObject({ status: 'active', packet: { content } })
  })

  test('cannot be tried again or exported', async () => {
    const { now, advance } = settableClock()
    const peer = await openPeer({ now, evaluator: sumOfGains })
    expect((await peer.deliver(packet('harmful', { gain: -0.5 }))).reason).toMatch(/^trial_failed/)
    advance(31 * dayMs)
    await peer.operation.tidy()
    await expect(peer.trial('harmful')).rejects.toMatchObject({ code: 'content_purged' })
    const onPurged = vi.fn()
    expect(await all(peer.exportPackets({ status: 'all', onPurged }))).toEqual([])
    expect(onPurged).toHaveBeenCalledOnce()
  })

  test("gives its bytes back to its sender's quota", async () => {
    const { peer, advance } = await withRejected(
      { limits: { storedBytesPerSender: 1000 } },
      { tip: 'long '.repeat(200) },
    )
    expect((await peer.deliver(packet('next'))).reason).toMatch(/^quota_exceeded/)
    advance(31 * dayMs)
    await peer.operation.tidy()
    const { packet: husk } = await peer.show('bad')
    expect(await peer.operation.census()).toMatchObject({
      lessons: { rejected: 1 },
      lesson_bytes: JSON.stringify(husk).length,
    })
    expect((await peer.deliver(packet('next'))).status).toBe('isolated')
  })

  test.each([1, 5000])("leaves none of its %i words in SQLite's files", async (words) => {
    const home = scratchHome()
    const { peer, advance } = await withRejected(
      { home, databaseUrl: undefined },
      { tip: 'swordfish '.repeat(words) },
    )
    await Promise.all(Array.from({ length: 40 }, (_, at) => peer.deliver(packet(`other ${at}`))))
    const isOnDisk = () =>
      readdirSync(home).some((name) => readFileSync(join(home, name)).includes('swordfish'))
    expect(isOnDisk()).toBe(true)
    advance(31 * dayMs)
    await peer.operation.tidy()
    expect(isOnDisk()).toBe(false)
  })
})

test('an ended job loses its input and result, and its key still names it', async () => {
  const { now, advance } = settableClock()
  const jobs = { echo: ({ args }) => args, wait: () => new Promise(() => {}) }
  const peer = await openPeer({ now, jobs, retention: { rejectedDays: 1 } })
  const order = { action: 'echo', args: { word: 'swordfish' }, key: 'once' }
  const { record } = await peer.jobs.wait((await peer.jobs.admit(order)).id)
  await peer.jobs.admit({ action: 'wait', withinMs: 9 * dayMs })
  advance(2 * dayMs)
  expect((await peer.operation.tidy()).jobs).toBe(1)

  const { id } = await peer.jobs.admit(order)
  expect(await peer.jobs.get(id)).toMatchObject({
    state: 'completed',
    result: undefined,
    purged_at: expect.any(String),
    record,
  })
  await expect(peer.jobs.admit({ ...order, args: {} })).rejects.toThrow(/id_conflict/)
  await verifiedLog(peer)
})

test('a peer that listens drops expired nonces and counters with no traffic', async () => {
  const home = scratchHome()
  const earlier = await openPeer({ home, replayWindowSeconds: 60, now: () => Date.now() - dayMs })
  await earlier.deliver(packet('old'))
  const peer = await openPeer({ home })
  expect((await peer.operation.census()).nonces).toBe(1)
  await peer.listen({ port: 0 })
  await vi.waitFor(async () => expect((await peer.operation.census()).nonces).toBe(0), 20_000)
})
