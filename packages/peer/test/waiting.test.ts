import { join } from 'node:path'
import { openSqliteStore } from '@a2a/absorption-store'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { decisionsOf } from './audit-harness.ts'
import { scratchHome } from './harness.ts'
import { hourMs, market, verdictOn } from './negotiation-harness.ts'
import { callerAt, learnAbout, memoryNetwork, pair, statusAt, syncAll, team } from './network-harness.ts'

const bodyOf = ({ body }) => JSON.parse(Buffer.from(body))
const feedRequests = ({ requests }) => requests.filter(({ url }) => url.endsWith('/feed')).map(bodyOf)
const logSizes = (...peers) => Promise.all(peers.map(async (peer) => (await decisionsOf(peer)).length))

describe('an item that is held in a feed', () => {
  /** Ann takes one lesson an hour. The hub has two for her, and behind them some that she excludes. */
  async function heldUp() {
    const world = await market({}, { profile: { constraints: ['rate: 1/hour', 'no bad'] } })
    const lessons = []
    for (const [index, tag] of ['good', 'good', 'bad', 'bad', 'bad'].entries())
      lessons.push(await learnAbout(world.hub, `part ${index}`, { tags: [tag] }))
    await world.hub.share(
      lessons.map(({ id }) => id),
      { to: ['ann'] },
    )
    return { ...world, held: lessons[1] }
  }

  test('is reported on both sides, repeats nothing behind it, and enters when it may', async () => {
    const { network, clock, hub, ann, held } = await heldUp()
    const report = { held: [{ items: 1, ids: [held.id], reason: expect.stringMatching(/rate: 1\/hour/) }] }
    expect(await ann.sync()).toMatchObject([{ pulled: 4, pushed: 5, ...report }])
    expect(await ann.peers()).toMatchObject([report])
    expect(await verdictOn(hub, held)).toMatchObject({ is_waiting: true, said: report.held[0].reason })
    expect((await hub.peers())[0].outbox).toBe(1)

    const sizes = await logSizes(hub, ann)
    network.requests.length = 0
    expect(await ann.sync()).toMatchObject([{ pulled: 0, pushed: 0, ...report }])
    expect([feedRequests(network).length, await logSizes(hub, ann)]).toEqual([2, sizes])

    clock.advance(hourMs)
    expect(await ann.sync()).toEqual([{ peer: 'hub', pulled: 1, pushed: 1, waiting: 0 }])
    expect(await verdictOn(hub, held)).toEqual(expect.not.objectContaining({ is_waiting: true }))
    expect([await statusAt(ann, held), (await hub.peers())[0].outbox]).toEqual(['active', 0])
  })

  test('repeats nothing with a feed that ignores what was taken', async () => {
    const network = memoryNetwork()
    const store = await openSqliteStore(join(scratchHome(), 'store.db'))
    onTestFinished(() => store.close())
    // Only `taken` drops single items from the outbox of a peer that pulls.
    const deaf = (work) => store.write((tx) => work({ ...tx, outbox: { ...tx.outbox, complete() {} } }))
    const hub = await network.server('hub', { store: { ...store, write: deaf } })
    const ann = await network.laptop({ profile: { constraints: ['rate: 1/hour', 'no bad'] } })
    await pair(hub, ann, 'ann')
    for (const [index, tag] of ['good', 'good', 'bad'].entries())
      await hub.share([(await learnAbout(hub, `part ${index}`, { tags: [tag] })).id])
    await syncAll(ann)
    expect(await ann.sync()).toMatchObject([{ pulled: 0, pushed: 0, held: [{ items: 1 }] }])
    expect((await hub.peers())[0].outbox).toBe(2)
  })

  test('is left alone in the background until it is due, while what follows it is taken', async () => {
    const { network, clock, hub, ann, held } = await heldUp()
    await syncAll(ann)
    await hub.retract((await ann.list())[0].id)
    network.requests.length = 0
    clock.advance(60_000)
    ann.syncInBackground()
    await vi.waitFor(async () => expect((await ann.list())[0].status).toBe('rolled_back'), 20_000)
    await vi.waitFor(async () => expect((await hub.peers())[0].outbox).toBe(1), 20_000)
    for (const request of feedRequests(network))
      expect([request.after > 0, request.acknowledged]).toEqual([true, 0])

    await vi.waitFor(async () => {
      clock.advance(hourMs)
      expect(await statusAt(ann, held)).toBe('active')
    }, 20_000)
  })

  test('for want of a grant is recorded and told once', async () => {
    const network = memoryNetwork()
    const [hub, ann] = [await network.server('hub'), await network.laptop({ trustedRoots: ['self'] })]
    await pair(hub, ann, 'ann')
    const lesson = await learnAbout(hub, 'kiln')
    await hub.share([lesson.id])
    await syncAll(ann)
    const sizes = await logSizes(hub, ann)
    expect(await ann.sync()).toMatchObject([
      { pulled: 0, pushed: 0, held: [{ ids: [lesson.id], reason: expect.stringMatching(/no_grant/) }] },
    ])
    expect(await logSizes(hub, ann)).toEqual(sizes)
    expect(await decisionsOf(ann, { outcome: 'deny' })).toHaveLength(1)
  })

  test("cannot be dropped from another peer's outbox", async () => {
    const { network, hub, ann } = await team()
    const home = scratchHome()
    await pair(hub, await network.laptop({ home }), 'mallory')
    const lesson = await learnAbout(hub, 'kiln')
    await hub.share([lesson.id], { to: ['ann', 'mallory'] })
    const { items } = await callerAt(network, hub, home).call('/a2a/feed', { taken: [0, 1, 2, 3, 'x', -1] })
    await syncAll(ann)
    expect([items, await statusAt(ann, lesson)]).toEqual([[], 'active'])
  })
})

describe('a spent rate', () => {
  test('is no failure, costs one request, and has the background wait', async () => {
    const { network, clock, hub, ann } = await market()
    for (const topic of 'abcdef') await ann.share([(await learnAbout(ann, `part ${topic}`)).id])
    const pushes = () => network.requests.filter(({ url }) => url.endsWith('/message')).length
    expect(await ann.sync()).toEqual([
      { peer: 'hub', pulled: 0, pushed: 2, waiting: 4, deferred: expect.stringMatching(/^rate_limited/) },
    ])
    expect(pushes()).toBe(3)

    const [before] = await ann.peers()
    clock.advance(60_000)
    ann.syncInBackground()
    await vi.waitFor(
      async () => expect((await ann.peers())[0].last_sync).not.toEqual(before.last_sync),
      20_000,
    )
    expect([pushes(), (await hub.list()).length]).toEqual([3, 2])
  })

  test('of messages leaves the feed unread, and is no failure either', async () => {
    const { ann } = await team({ limits: { messagesPerSenderPerMinute: 1 } })
    await syncAll(ann)
    expect(await ann.sync()).toEqual([
      expect.objectContaining({ unread: expect.stringMatching(/^rate_limited/) }),
    ])
  })
})

test('a profile changes at a limited rate, and the last one is taken up afterwards', async () => {
  const home = scratchHome()
  const { network, clock, common, hub, ann } = await market(
    { limits: { profileChangesPerSenderPerHour: 2 } },
    { home },
  )
  const twin = await network.laptop({ ...common, home, profile: { interestTags: ['kilns'] } })
  await syncAll(twin, ann, twin, ann, twin)
  for (const tag of 'ab')
    await ann.sendMessage({ ...ann.identity().profile, interest_tags: [tag] }, { to: 'hub' })
  const changes = async () =>
    (await decisionsOf(hub)).filter(({ reason }) => reason === 'profile_changed').length
  expect(await changes()).toBe(2)

  clock.advance(hourMs)
  await syncAll(twin)
  expect([await changes(), (await hub.peers())[0].profile.interest_tags]).toEqual([3, ['kilns']])
})
