import { describe, expect, test } from 'vitest'
import { openPeer, packet, rejected, scratchHome, settableClock, sumOfGains } from './harness.ts'

const dayMs = 86_400_000
const expiring = (id, expiry) => packet(id, { problem: `The kiln ${id} overheats` }, { expiry })
const served = async (peer) => (await peer.search('kiln overheats')).items.map(({ id }) => id).sort()
const statuses = async (peer) => Object.fromEntries((await peer.list()).map(({ id, status }) => [id, status]))

describe('expiry', () => {
  test('ends a lesson when it is read, for every reader', async () => {
    const clock = settableClock()
    const peer = await openPeer({ now: clock.now })
    await peer.importPacket(expiring('brief', { ttl: '1d' }))
    await peer.importPacket(expiring('vague', { discard_if: 'we move house' }))
    expect(await served(peer)).toEqual(['brief', 'vague'])

    clock.advance(dayMs)
    expect((await peer.search('kiln')).items).toMatchObject([
      { id: 'vague', unevaluable_expiry: ['discard_if: we move house'] },
    ])
    expect((await peer.recall()).lessons).toMatchObject([{ id: 'vague' }])
    expect(await peer.list({ status: 'expired' })).toMatchObject([
      { id: 'brief', reason: expect.stringMatching(/^expired/) },
    ])
    expect(await peer.list({ status: 'active' })).toMatchObject([{ id: 'vague' }])
    await expect(peer.send('brief', { to: 'http://127.0.0.1:1' })).rejects.toMatchObject({
      code: 'wrong_status',
    })
  })

  test('in an "or" form limits the wait only, and frees its place in the queue', async () => {
    const clock = settableClock()
    const peer = await openPeer({ now: clock.now, limits: { isolatedLessonsPerSender: 1 } })
    const expiry = { condition: 'after_local_absorption_or_24h' }
    await peer.deliver(expiring('absorbed', expiry))
    await peer.approve('absorbed')
    await peer.deliver(expiring('waiting', expiry))

    clock.advance(2 * dayMs)
    expect(await peer.deliver(expiring('waiting', expiry))).toMatchObject(rejected('expired'))
    await expect(peer.approve('waiting')).rejects.toMatchObject({ code: 'wrong_status' })
    await peer.deliver(packet('next'))
    expect(await statuses(peer)).toEqual({ absorbed: 'active', waiting: 'expired', next: 'isolated' })
  })

  test('by tool version follows the version, there and back', async () => {
    const home = scratchHome()
    const using = (version) => openPeer({ home, toolVersions: { vite: version } })
    await (await using('6.1.0')).importPacket(expiring('a', { tool: 'vite', tool_version_range: '<7' }))
    expect(await served(await using('7.0.0'))).toEqual([])
    expect(await served(await using('6.2.0'))).toEqual(['a'])
  })

  test('spares a packet that is stale on arrival its trial', async () => {
    const peer = await openPeer({ evaluator: sumOfGains })
    expect(await peer.deliver(expiring('old', { expires_at: '2001-01-01' }))).toMatchObject(
      rejected('expired'),
    )
    expect((await peer.show('old')).trials).toEqual([])
  })
})

describe('superseding', () => {
  const successor = packet('new', { tip: 'better', supersedes: 'old' })

  test('takes effect once the successor is in use, in whichever order the two come', async () => {
    const peer = await openPeer({ signKey: 'key' })
    await peer.deliver(packet('old')).then(() => peer.approve('old'))
    await peer.deliver(successor)
    expect(await statuses(peer)).toEqual({ old: 'active', new: 'isolated' })
    await peer.approve('new')
    expect(await statuses(peer)).toEqual({ old: 'superseded', new: 'active' })

    const late = await openPeer({ signKey: 'key' })
    await late.deliver(successor).then(() => late.approve('new'))
    expect(await late.deliver(packet('old'))).toMatchObject(rejected('superseded'))
  })

  test('is for the same author only, and anonymous senders are not one', async () => {
    const signed = await openPeer({ signKey: 'key' })
    await signed.importPacket(packet('old'))
    await signed.deliver(successor).then(() => signed.approve('new'))
    expect((await statuses(signed)).old).toBe('active')
    await expect(signed.learn({ problem: 'p', fix: 'f', supersedes: 'new' })).rejects.toThrow(
      /only its author/,
    )

    const open = await openPeer()
    for (const message of [packet('old'), successor])
      await open.deliver(message).then(() => open.approve(message.id))
    expect((await statuses(open)).old).toBe('active')
  })
})

test("rolling back a sender undoes its lessons and nobody else's", async () => {
  const peer = await openPeer({ signKey: 'key' })
  await peer.importPacket(packet('mine'))
  for (const id of ['a', 'b']) await peer.deliver(packet(id)).then(() => peer.approve(id))
  expect(await peer.rollbackSender('shared-key')).toHaveLength(2)
  expect(await statuses(peer)).toEqual({ mine: 'active', a: 'rolled_back', b: 'rolled_back' })
  await expect(peer.rollbackSender('nobody')).rejects.toMatchObject({ code: 'peer_not_found' })
})
