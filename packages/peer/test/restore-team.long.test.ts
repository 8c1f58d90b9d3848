import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { closeAndRelease } from '@a2a/absorption-store/test/release-files.ts'
import { describe, expect, test } from 'vitest'
import { backUpHome, restoreHome } from '../src/backup.ts'
import { verifiedLog } from './audit-harness.ts'
import { databaseFor, scratchHome } from './harness.ts'
import {
  callerAt,
  importAbout,
  learnAbout,
  memoryNetwork,
  pair,
  statusAt,
  syncAll,
} from './network-harness.ts'

const placeOf = async (home) => ({ home, databaseUrl: await databaseFor({ home }) })

/** A hub and two laptops, any of which can be backed up and then restored over itself or into an empty home. */
async function restorableTeam() {
  const network = memoryNetwork()
  const file = join(scratchHome(), 'backup.db')
  const homes = { hub: scratchHome(), ann: scratchHome(), bob: scratchHome() }
  const open = (name, place) => (name === 'hub' ? network.server('hub', place) : network.laptop(place))
  const team = {
    network,
    homes,
    backUp: async (name) => backUpHome(await placeOf(homes[name]), file),
    async restore(name, { overwrite = false } = {}) {
      await closeAndRelease(team[name])
      const databaseUrl = await databaseFor(overwrite ? { home: homes[name] } : {})
      const place = { home: overwrite ? homes[name] : scratchHome(), databaseUrl }
      await restoreHome(place, file, { overwrite, stoppedForMs: 3_600_000 })
      team[name] = await open(name, place)
    },
    async newcomer() {
      const carol = await network.laptop()
      await pair(team.hub, carol)
      await syncAll(carol)
      return (await carol.list({ status: 'active' })).map(({ id }) => id)
    },
    async spread(topic) {
      const lesson = await learnAbout(team.ann, topic)
      await team.ann.share([lesson.id])
      await syncAll(team.ann, team.bob)
      return lesson
    },
  }
  for (const [name, home] of Object.entries(homes)) team[name] = await open(name, { home })
  for (const name of ['ann', 'bob']) await pair(team.hub, team[name], name)
  return team
}

describe('a hub that is restored into an empty home', () => {
  test.each(['ann', 'bob'])('hears of a lost retraction in one sync by %s', async (witness) => {
    const team = await restorableTeam()
    const lesson = await team.spread('kiln')
    await team.backUp('hub')
    await team.ann.retract(lesson.id)
    await syncAll(team.ann, team.bob)
    await team.restore('hub')
    expect(await statusAt(team.hub, lesson)).toBe('active')

    await syncAll(team[witness])
    expect(await team.newcomer()).toEqual([])
  })

  test('gets its lost lessons again, and passes on the retraction of one that it has forgotten', async () => {
    const team = await restorableTeam()
    await team.backUp('hub')
    const [kept, retracted] = [await team.spread('kiln'), await team.spread('oven')]
    await team.restore('hub')
    await team.ann.retract(retracted.id)
    await syncAll(team.ann, team.bob)
    expect(await team.newcomer()).toEqual([kept.id])
    expect(await statusAt(team.bob, retracted)).toBe('rolled_back')

    await team.hub.rollback(kept.id)
    await syncAll(team.ann)
    expect((await team.ann.show(kept.id)).shares[0].verdict.status).toBe('rejected')
  })

  // Paging does not depend on the store, and this takes a minute on PostgreSQL.
  test.skipIf(process.env.A2A_TEST_STORE)(
    'sends a restored laptop a backlog of several batches again',
    async () => {
      const team = await restorableTeam()
      const lessons = await Promise.all(
        Array.from({ length: 201 }, (_, n) => importAbout(team.hub, `part ${n}`)),
      )
      await team.hub.share(
        lessons.map(({ id }) => id),
        { to: ['bob'] },
      )
      await team.backUp('bob')
      await syncAll(team.bob)
      await team.restore('bob')
      await syncAll(team.bob)
      expect(await team.bob.list()).toHaveLength(201)
    },
  )
})

test('a restored laptop learns in one sync what was taken back, its own retractions included', async () => {
  for (const name of ['ann', 'bob']) {
    const team = await restorableTeam()
    const lesson = await team.spread('kiln')
    await team.backUp(name)
    await team.ann.erase(lesson.id)
    await syncAll(team.ann, team.bob)
    await team.restore(name)
    await syncAll(team[name])
    expect(await team[name].show(lesson.id)).toMatchObject({ erased_at: expect.any(String) })
  }
})

describe('a restore over a used store', () => {
  test('keeps its retractions, erasures and rollbacks, of later lessons too, and still tells of them', async () => {
    const team = await restorableTeam()
    const [kept, retracted, erased] = [
      await team.spread('kiln'),
      await team.spread('oven'),
      await team.spread('zorblatt'),
    ]
    await team.backUp('hub')
    const [erasedLater, harmful] = [await team.spread('quuxley'), await team.spread('loom')]
    await team.ann.retract(retracted.id)
    await syncAll(team.ann)
    for (const { id } of [erased, erasedLater]) await team.hub.erase(id)
    await team.hub.rollback(harmful.id, { isHarmful: true })

    await team.restore('hub', { overwrite: true })
    expect(await team.newcomer()).toEqual([kept.id])
    await syncAll(team.ann, team.bob)
    expect(await team.newcomer()).toEqual([kept.id])
    expect([await statusAt(team.bob, retracted), await statusAt(team.bob, harmful)]).toEqual([
      'rolled_back',
      'rolled_back',
    ])
    const files = readdirSync(team.homes.hub).map((name) =>
      readFileSync(join(team.homes.hub, name), 'latin1'),
    )
    expect(files.join() + JSON.stringify(await team.hub.list())).not.toMatch(/zorblatt|quuxley/)
    await verifiedLog(team.hub)
  })

  test('keeps its removals, spent invites, retired keys and lowered trust', async () => {
    const team = await restorableTeam()
    const { code } = await team.hub.invite()
    await team.backUp('hub')
    await (await team.network.laptop()).join(code)
    await team.hub.removePeer('bob')
    await team.hub.updatePeer('ann', { trust: 'review' })
    const retired = callerAt(team.network, team.hub, team.homes.ann)
    await team.ann.rotateKey()
    await syncAll(team.ann)

    await team.restore('hub', { overwrite: true })
    expect(await team.hub.peers()).toMatchObject([{ name: 'ann', trust: 'review' }])
    expect((await team.bob.sync())[0].error).toMatch(/removed you/)
    await expect(retired.call('/a2a/feed', {})).rejects.toThrow(/has been retired/)
    await expect((await team.network.laptop()).join(code)).rejects.toThrow(/used already/)
  })
})

test.each([false, true])('a restore (overwrite: %s) revives no superseded lesson', async (overwrite) => {
  const team = await restorableTeam()
  let lesson = await team.spread('kiln')
  await team.backUp('hub')
  for (const topic of ['kiln door', 'kiln hinge']) {
    lesson = await learnAbout(team.ann, topic, { supersedes: lesson.id })
    await team.ann.share([lesson.id])
    await syncAll(team.ann)
  }
  await team.restore('hub', { overwrite })
  await syncAll(team.ann)
  expect(await team.newcomer()).toEqual([lesson.id])
})

test('a warning that outlives a restore can still be taken back', async () => {
  const team = await restorableTeam()
  const lesson = await team.spread('kiln')
  await team.backUp('hub')
  await team.ann.rollback(lesson.id, { isHarmful: true })
  await syncAll(team.ann)
  await team.restore('hub', { overwrite: true })
  expect(await team.newcomer()).toEqual([])
  await team.ann.approve(lesson.id)
  await syncAll(team.ann)
  expect(await team.newcomer()).toEqual([lesson.id])
})

test.each([true, false])(
  'an author, restored (overwrite: %s), can still erase what it shared after its backup',
  async (overwrite) => {
    const team = await restorableTeam()
    const [saved, unshared] = [await learnAbout(team.ann, 'oven'), await learnAbout(team.ann, 'loom')]
    await team.backUp('ann')
    const lost = await team.spread('kiln')
    await team.ann.share([saved.id], { hopLimit: 1 })
    await syncAll(team.ann)
    await team.restore('ann', { overwrite })
    await team.ann.erase(saved.id)
    expect((await team.ann.erase(unshared.id)).told).toEqual([])

    await syncAll(team.ann)
    expect(await statusAt(team.ann, lost)).toBe('isolated')
    await team.ann.erase(lost.id)
    await syncAll(team.ann, team.bob)
    expect([await statusAt(team.hub, saved), await statusAt(team.bob, lost)]).toEqual([
      'rolled_back',
      'rolled_back',
    ])
  },
)
