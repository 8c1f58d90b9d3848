import { describe, expect, test } from 'vitest'
import { market, verdictOn } from './negotiation-harness.ts'
import { learnAbout, pair, statusAt, syncAll, team } from './network-harness.ts'

const tone = { peer: 'hub', target: 'tone', change: 'casual' }

describe("a lesson's hop limit", () => {
  test('outlasts a send, an offer, a plain share and a rule, and widens only when it is given again', async () => {
    const { hub, ann, bob } = await team({ negotiation: { rules: [{ constraint: 'tone' }] } })
    const lesson = await learnAbout(ann, 'kiln')
    await ann.share([lesson.id], { hopLimit: 1 })
    await ann.send(lesson, { to: 'hub' })
    await ann.negotiation.propose({ ...tone, offeredLesson: lesson.id })
    await ann.share([lesson.id])
    await ann.updatePeer('hub', { shareRule: {} })
    await syncAll(ann, bob)
    expect([await statusAt(hub, lesson), await bob.list()]).toEqual(['active', []])

    await ann.share([lesson.id], { hopLimit: 2 })
    await syncAll(ann, bob)
    expect(await statusAt(bob, lesson)).toBe('active')
    await expect(hub.share([lesson.id], { hopLimit: 1 })).rejects.toThrow(/only its author can say how far/)
  })

  test('holds for other peers too, and narrows what is queued for them', async () => {
    const { network, hub, ann, bob } = await team()
    await pair(await network.server('other'), ann, 'ann')
    const [queued, byRule] = [await learnAbout(ann, 'kiln'), await learnAbout(ann, 'oven')]
    await ann.share([queued.id], { to: ['hub'] })
    const offers = await ann.share([queued.id, byRule.id], { to: ['other'], hopLimit: 1 })
    expect(offers.map(({ wider_at }) => wider_at)).toEqual([undefined, undefined])
    await ann.updatePeer('hub', { shareRule: {} })
    await syncAll(ann, bob)
    expect([(await hub.list()).length, await bob.list()]).toEqual([2, []])
  })

  test('names the peers for which a wider envelope has left, even if the reply was lost', async () => {
    const { network, ann } = await team()
    const lesson = await learnAbout(ann, 'kiln')
    await ann.share([lesson.id])
    network.intercept = (request, deliver) =>
      deliver(request).then((reply) =>
        request.url.endsWith('/message') ? Promise.reject(new Error('lost')) : reply,
      )
    await ann.sync()
    expect(await ann.share([lesson.id], { hopLimit: 1 })).toMatchObject([{ wider_at: ['hub'] }])
  })
})

describe('a rule that ends', () => {
  test('stops what it had queued and not what was shared by hand, until it is back', async () => {
    const { hub, ann, clock } = await market()
    const lessons = []
    for (const topic of 'abcde') lessons.push(await learnAbout(ann, `part ${topic}`))
    await ann.updatePeer('hub', { shareRule: {} })
    expect(await ann.sync()).toMatchObject([{ pushed: 2, waiting: 3 }])

    await ann.share([lessons[4].id])
    await ann.updatePeer('hub', { shareRule: null })
    clock.advance(3_600_000)
    expect(await ann.sync()).toMatchObject([{ pushed: 1, waiting: 0 }])
    expect([await statusAt(hub, lessons[3]), await statusAt(hub, lessons[4])]).toEqual([undefined, 'active'])
    expect((await ann.show(lessons[3].id)).shares).toMatchObject([{ state: 'unwanted' }])

    await ann.updatePeer('hub', { shareRule: {} })
    clock.advance(3_600_000)
    await syncAll(ann)
    expect(await hub.list()).toHaveLength(5)
  })

  test('with the removal of a peer stops its lessons in the feeds of others', async () => {
    const { hub, ann, bob } = await team()
    const lesson = await learnAbout(ann, 'kiln')
    await ann.send(lesson, { to: 'hub' })
    expect(await hub.sync({ peers: ['bob'] })).toMatchObject([{ waiting: 1 }])
    await hub.removePeer('ann')
    await syncAll(bob)
    expect(await bob.list()).toEqual([])

    await pair(hub, ann)
    await syncAll(bob)
    expect(await statusAt(bob, lesson)).toBe('active')
  })
})

describe('the refusal of a proposal', () => {
  test.each(['offeredLesson', 'conditionalLesson'])(
    'does not keep its %s from a later rule',
    async (slot) => {
      const { hub, ann } = await team()
      const lesson = await learnAbout(ann, 'kiln')
      await ann.negotiation.propose({ ...tone, [slot]: lesson.id })
      await syncAll(ann)
      expect(await hub.list()).toEqual([])

      await ann.updatePeer('hub', { shareRule: {} })
      await syncAll(ann)
      expect(await verdictOn(ann, lesson)).toMatchObject({ status: 'absorbed' })
    },
  )

  test('does not replace the verdict on a lesson that went by itself', async () => {
    const { ann } = await team()
    const lesson = await learnAbout(ann, 'kiln')
    await ann.send(lesson, { to: 'hub' })
    await ann.negotiation.propose({ ...tone, offeredLesson: lesson.id })
    await syncAll(ann)
    expect(await ann.negotiation.list()).toMatchObject([{ phase: 'unanswered' }])
    expect(await verdictOn(ann, lesson)).toMatchObject({ status: 'absorbed' })
  })
})
