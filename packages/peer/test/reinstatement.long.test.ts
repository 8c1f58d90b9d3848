import { describe, expect, test } from 'vitest'
import { learnAbout, pair, statusAt, syncAll, team } from './network-harness.ts'

/** Ann's lesson, passed through the hub to Bob. */
async function spread() {
  const world = await team()
  const { ann, hub, bob } = world
  const lesson = await learnAbout(ann, 'kiln')
  await ann.share([lesson.id])
  await syncAll(ann, bob)
  async function statuses() {
    await syncAll(ann, bob)
    return Promise.all([hub, bob].map((peer) => statusAt(peer, lesson)))
  }
  return { ...world, id: lesson.id, statuses }
}

describe('reports of harm on one machine', () => {
  test('are one voice elsewhere, and do not overrule a colleague whom the lesson helped', async () => {
    const { ann, bob, id, statuses } = await spread()
    await bob.feedback(id, { outcome: 'helped' })
    for (const reporter of ['a', 'b', 'c']) await ann.feedback(id, { outcome: 'harmed', reporter })
    expect(await statuses()).toEqual(['rolled_back', 'active'])
    expect((await bob.show(id)).feedback).toEqual({ helped: 1, harmed: 1 })

    await ann.rollback(id, { isHarmful: true })
    await ann.approve(id)
    expect(await statuses()).toEqual(['active', 'active'])
    expect((await bob.show(id)).feedback).toEqual({ helped: 1, harmed: 0 })
  })

  test("weigh less than an operator's finding", async () => {
    const { hub, bob, id, statuses } = await spread()
    await bob.feedback(id, { outcome: 'helped' })
    await hub.rollback(id, { isHarmful: true })
    expect(await statuses()).toEqual(['rolled_back', 'rolled_back'])
  })
})

describe('a reinstatement', () => {
  test.each(['ann', 'hub'])('by %s undoes its warning wherever that went, each time', async (name) => {
    const world = await spread()
    for (const _ of [1, 2]) {
      await world[name].rollback(world.id, { isHarmful: true })
      expect(await world.statuses()).toEqual(['rolled_back', 'rolled_back'])
      await world[name].approve(world.id)
      expect(await world.statuses()).toEqual(['active', 'active'])
    }
    expect((await world.bob.search('The kiln fails')).items).toHaveLength(1)
  })

  test("does not undo a holder's own decision, made before the warning or after it", async () => {
    const { ann, hub, bob, id, statuses } = await spread()
    await bob.rollback(id)
    await ann.rollback(id, { isHarmful: true })
    await statuses()
    await ann.approve(id)
    expect(await statuses()).toEqual(['active', 'rolled_back'])

    await ann.rollback(id, { isHarmful: true })
    await statuses()
    await hub.rollback(id, { isHarmful: true })
    await ann.approve(id)
    await ann.share([id])
    expect(await statuses()).toEqual(['rolled_back', 'rolled_back'])
  })

  test("does not undo the operator's finding against the same words from another author", async () => {
    const { ann, hub, bob, id, statuses } = await spread()
    const { lesson } = await bob.importPacket({ ...(await ann.show(id)).packet, id: 'bobs' })
    await bob.send(lesson, { to: 'hub' })
    await ann.rollback(id, { isHarmful: true })
    await statuses()
    await hub.rollback('bobs', { isHarmful: true })
    await ann.approve(id)
    expect((await statuses())[0]).toBe('rolled_back')
  })

  test('does not undo a retraction', async () => {
    const { ann, id, statuses } = await spread()
    await ann.rollback(id, { isHarmful: true })
    await statuses()
    await ann.retract(id)
    await ann.approve(id)
    expect(await statuses()).toEqual(['rolled_back', 'rolled_back'])
  })

  test('leaves the lesson to review where its sender is no longer trusted', async () => {
    const { ann, hub, id, statuses } = await spread()
    await ann.rollback(id, { isHarmful: true })
    await statuses()
    await hub.updatePeer('ann', { trust: 'review' })
    await ann.approve(id)
    expect(await statuses()).toEqual(['isolated', 'rolled_back'])
  })

  test('reaches a peer that was removed meanwhile, once it is back', async () => {
    const { hub, bob, id, statuses } = await spread()
    await hub.rollback(id, { isHarmful: true })
    await statuses()
    await hub.removePeer('bob')
    await hub.approve(id)
    await pair(hub, bob)
    expect(await statuses()).toEqual(['active', 'active'])
  })
})

test("the reports that a home's MCP processes once made apart give way to its next one", async () => {
  const { bob, id } = await spread()
  for (const reporter of ['mcp:1', 'mcp:2']) await bob.feedback(id, { outcome: 'harmed', reporter })
  expect(await bob.feedback(id, { outcome: 'harmed' })).toMatchObject({
    status: 'active',
    feedback: { harmed: 1 },
  })
})
