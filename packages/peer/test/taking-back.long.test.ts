import { rotateIdentity } from '@a2a/crypto'
import { signStatement } from '@a2a/crypto/jws'
import { describe, expect, test } from 'vitest'
import { scratchHome } from './harness.ts'
import {
  callerAt,
  identityIn,
  learnAbout,
  memoryNetwork,
  pair,
  statusAt,
  syncAll,
  team,
} from './network-harness.ts'

/** Ann's lessons, passed through the hub to Bob. */
async function spread(...topics) {
  const world = await team()
  const lessons = []
  for (const topic of topics) lessons.push(await learnAbout(world.ann, topic))
  await world.ann.share(lessons.map(({ id }) => id))
  await syncAll(world.ann, world.bob)
  return { ...world, lessons, atBob: () => Promise.all(lessons.map((lesson) => statusAt(world.bob, lesson))) }
}

describe('a peer that was removed', () => {
  test.each([
    ['pairs again', (hub, bob) => pair(hub, bob)],
    ['is added again', (hub, bob) => hub.addPeer('bob', { fingerprint: bob.identity().fingerprint })],
  ])('and %s hears of the retractions and the harm that it missed', async (_, reunite) => {
    const { hub, ann, bob, lessons, atBob } = await spread('kiln', 'oven', 'loom', 'pump')
    await hub.rollback(lessons[0].id, { isHarmful: true })
    await hub.removePeer('bob')
    await ann.retract(lessons[1].id)
    await syncAll(ann)
    await hub.rollback(lessons[2].id)

    await reunite(hub, bob)
    await syncAll(bob)
    expect(await atBob()).toEqual(['rolled_back', 'rolled_back', 'active', 'active'])
  })
})

describe('harm that shows after a rollback', () => {
  test('is still told, for one lesson or for all of a sender', async () => {
    const { hub, ann, bob, lessons, atBob } = await spread('kiln', 'oven', 'loom')
    await ann.retract(lessons[2].id)
    await syncAll(ann)
    await hub.removePeer('ann')
    await hub.rollbackSender('ann')
    await expect(hub.rollback(lessons[0].id)).rejects.toMatchObject({ code: 'wrong_status' })

    expect((await hub.rollback(lessons[0].id, { isHarmful: true })).reason).toMatch(/harmful/)
    await syncAll(bob)
    expect(await atBob()).toEqual(['rolled_back', 'active', 'rolled_back'])
    expect(await hub.rollbackSender('ann', { isHarmful: true })).toHaveLength(3)
    await syncAll(bob)
    expect(await atBob()).toEqual(['rolled_back', 'rolled_back', 'rolled_back'])
    expect((await hub.show(lessons[2].id)).reason).toMatch(/^retracted/)
  })
})

describe('a retraction under a retired key', () => {
  /** Ann reaches the hub through a relay. A thief is paired with the hub, and holds the key that Ann then retires. */
  async function afterTheft() {
    const network = memoryNetwork()
    const [annHome, thiefHome] = [scratchHome(), scratchHome()]
    const [hub, ann] = [await network.server('hub'), await network.laptop({ home: annHome })]
    const relay = await network.server('relay', { sharing: { relay: [{ from: 'ann', to: '*' }] } })
    await pair(hub, relay, 'relay')
    await pair(relay, ann, 'ann')
    await pair(hub, await network.laptop({ home: thiefHome }), 'thief')
    const stolen = identityIn(annHome)
    const forge = ({ id }, signer = stolen) =>
      callerAt(network, hub, thiefHome).call('/a2a/notice', {
        kind: 'retraction',
        statement: signStatement(signer, 'a2a-retraction+jwt', { id }),
      })
    const lesson = await learnAbout(ann, 'kiln')
    const publish = () => ann.share([lesson.id], { to: ['relay'] }).then(() => syncAll(ann, relay))
    return { hub, relay, ann, stolen, forge, lesson, publish }
  }

  test("is refused by the lesson's envelope, also if the thief rotates too", async () => {
    const { hub, ann, stolen, forge, lesson, publish } = await afterTheft()
    await ann.rotateKey()
    await publish()
    for (const signer of [stolen, rotateIdentity(rotateIdentity(stolen))])
      await expect(forge(lesson, signer)).rejects.toThrow(/^invalid_envelope: .*has been retired/)
    expect(await statusAt(hub, lesson)).toBe('active')
  })

  test('does not meet the lesson if it came first, or stand in the way of the true one', async () => {
    const { hub, relay, ann, forge, lesson, publish } = await afterTheft()
    await ann.rotateKey()
    await forge(lesson)
    await publish()
    expect(await statusAt(hub, lesson)).toBe('active')
    await ann.retract(lesson.id)
    await syncAll(ann, relay)
    expect(await statusAt(hub, lesson)).toBe('rolled_back')
  })

  test('is refused by a peer of the author, and the author can retract again through a relay', async () => {
    const { hub, relay, ann, forge, lesson, publish } = await afterTheft()
    await publish()
    await ann.retract(lesson.id)
    await syncAll(ann)
    await ann.rotateKey()
    await pair(hub, ann, 'ann')
    await expect(forge(lesson)).rejects.toThrow(/has been retired/)
    await syncAll(relay)
    expect(await statusAt(hub, lesson)).toBe('active')

    await ann.retract(lesson.id)
    await syncAll(ann, relay)
    expect(await statusAt(hub, lesson)).toBe('rolled_back')
  })

  test('is not what an author sends who retracts and then rotates', async () => {
    const { ann, bob, lessons, atBob } = await spread('kiln')
    await ann.retract(lessons[0].id)
    await ann.rotateKey()
    await syncAll(ann, bob)
    expect(await atBob()).toEqual(['rolled_back'])
  })
})

describe('a rollback', () => {
  test('takes the same words out of use under every id', async () => {
    const { hub, lessons } = await spread('kiln')
    await hub.importPacket({ ...lessons[0].packet, id: 'copy' })
    await hub.rollback(lessons[0].id)
    expect((await hub.search('The kiln fails')).items).toEqual([])
  })

  test('keeps a secret in its reason from the sender, who may ask again', async () => {
    const { hub, ann, lessons } = await spread('kiln')
    await hub.rollback(lessons[0].id, { reason: 'it printed DB_PASSWORD=hunter2hunter2' })
    const { reason } = await ann.send(lessons[0], { to: 'hub' })
    expect(reason).toMatch(/it printed DB_PASSWORD=(?!hunter)/)
  })
})
