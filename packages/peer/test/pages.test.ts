import { canonicalJson } from '@a2a/core'
import { describe, expect, test } from 'vitest'
import { all, claimsBy, decisionsOf } from './audit-harness.ts'
import { packet, scratchHome } from './harness.ts'
import { callerAt, learnAbout, memoryNetwork, pair, statusAt, syncAll } from './network-harness.ts'
import { routesCalled, shareMany } from './pages-harness.ts'

async function link(hubOptions, terms) {
  const [network, home] = [memoryNetwork(), scratchHome()]
  const [hub, ann] = [await network.server('hub', hubOptions), await network.laptop({ home })]
  await pair(hub, ann, 'ann', terms)
  const push = (items) => callerAt(network, hub, home).call('/a2a/push', { items })
  return { network, hub, ann, push }
}

const item = (seq, id = `p${seq}`) => ({ seq, message: canonicalJson(packet(id, { tip: `Oil part ${id}` })) })
const verdictsOn = (peer, lessons) =>
  Promise.all(lessons.map(async ({ id }) => (await peer.show(id)).shares[0].verdict?.status))

describe('a pushed page', () => {
  test('gives each lesson its own verdict and signed record, in one request', async () => {
    const { network, hub, ann } = await link({ profile: { constraints: ['no bad'] } })
    const lessons = [
      await learnAbout(ann, 'kiln'),
      await learnAbout(ann, 'oven', { tags: ['bad'] }),
      await learnAbout(ann, 'loom'),
    ]
    await ann.share(lessons.map(({ id }) => id))
    const progress = []
    expect(await ann.sync({ onProgress: (step) => progress.push(step) })).toMatchObject([{ pushed: 3 }])

    expect([routesCalled(network), progress]).toEqual([
      ['push'],
      [{ peer: 'hub', pulled: 0, pushed: 3, waiting: 0 }],
    ])
    expect(await verdictsOn(ann, lessons)).toEqual(['absorbed', 'rejected', 'absorbed'])
    const claims = (await all(ann.audit.received())).map(({ record }) => claimsBy(hub, record))
    expect(claims.map(({ outcome }) => outcome)).toEqual(['absorbed', 'deny', 'absorbed'])
    expect(new Set(claims.map(({ request }) => request)).size).toBe(3)
  })

  test('takes effect once if its reply is lost, and is refused as a replay', async () => {
    const { network, hub, ann } = await link()
    const lessons = await shareMany(ann, 3)
    const lost = []
    network.intercept = async (request, deliver) => {
      const reply = await deliver(request)
      if (lost.length > 0 || !request.url.endsWith('/push')) return reply
      lost.push(request)
      throw new Error('connection reset')
    }
    expect(await ann.sync()).toEqual([{ peer: 'hub', pulled: 0, pushed: 3, waiting: 0 }])
    expect(routesCalled(network)).toEqual(['push', 'push'])
    expect(await verdictsOn(ann, lessons)).toEqual(Array(3).fill('absorbed'))
    expect(await decisionsOf(hub, { outcome: 'absorbed' })).toHaveLength(3)
    expect(String(Buffer.from((await network.deliver(lost[0])).body))).toContain('replay_or_stale')
  })

  test('leaves waiting what meets a full quota, and not the retraction behind it', async () => {
    const { hub, ann } = await link({ limits: { isolatedLessonsPerSender: 3 } }, { hostTrust: 'review' })
    const [first] = await shareMany(ann, 1, 'first')
    await syncAll(ann)
    const lessons = await shareMany(ann, 4)
    await ann.retract(first.id)
    expect(await ann.sync()).toMatchObject([{ deferred: expect.stringMatching(/^quota_exceeded/) }])
    expect([await statusAt(hub, first), await statusAt(hub, lessons[3])]).toEqual(['rolled_back', undefined])

    for (const { id } of lessons.slice(0, 2)) await hub.approve(id)
    expect(await ann.sync()).toMatchObject([{ waiting: 0 }])
    expect(await verdictsOn(ann, lessons)).toEqual(['absorbed', 'absorbed', 'isolated', 'isolated'])
  })

  test.each([
    [{ profile: { constraints: ['rate: 2/hour'] } }, 'rate_limited'],
    [{ limits: { messagesPerSenderPerMinute: 3 } }, 'rate_limited'],
    [{ limits: { waitingRequests: 2 } }, 'overloaded'],
  ])('counts each item under %j', async (options, code) => {
    const { hub, push } = await link(options)
    const { answers } = await push([item(1), item(2), item(3)])
    expect(answers).toMatchObject([
      { seq: 1, reply: { status: 'absorbed' } },
      { seq: 2, reply: { status: 'absorbed' } },
      { seq: 3, reply: { reason: expect.stringContaining(code) }, retry_after: expect.any(Number) },
    ])
    expect(await hub.list()).toHaveLength(2)
  })

  test('is refused whole if it is malformed or too long, and a bad item is refused alone', async () => {
    const { hub, push } = await link()
    const tooMany = Array.from({ length: 101 }, (_, index) => item(index + 1))
    for (const items of [null, ['x'], [item(2), item(1)], [item(0)], tooMany])
      await expect(push(items)).rejects.toThrow(/^schema_invalid/)
    expect(await hub.list()).toEqual([])

    const padded = { ...item(4), context: { padding: 'x'.repeat(6000) } }
    const { answers } = await push([
      { seq: 1 },
      { seq: 2, message: '[' },
      { seq: 3, notice: {} },
      padded,
      item(5),
    ])
    expect(answers.map(({ reply }) => reply.reason?.split(':')[0] ?? reply.status)).toEqual([
      'invalid json',
      'invalid json',
      'schema_invalid',
      'payload_too_large',
      'absorbed',
    ])
  })

  test('from a removed peer stores nothing', async () => {
    const { hub, push } = await link()
    await hub.removePeer('ann')
    await expect(push([item(1), item(2)])).rejects.toThrow('has removed you')
    expect(await hub.list()).toEqual([])
  })

  test('shows a grant for each item', async () => {
    const { network, hub, ann } = await link({ trustedRoots: ['self'] })
    const offer = { target: { kind: 'exact', value: 'builds' }, '*': { kind: 'anything' } }
    const actions = { 'a2a.feed': {}, 'a2a.offer': offer }
    await hub.grants.issue({ to: 'ann', actions })
    const lessons = []
    for (const [index, target] of ['builds', 'payroll', 'builds'].entries())
      lessons.push(await learnAbout(ann, `part ${index}`, { target }))
    await ann.share(lessons.map(({ id }) => id))
    expect(await ann.sync()).toMatchObject([
      { waiting: 1, deferred: expect.stringMatching(/^consent_required/) },
    ])
    expect(await verdictsOn(ann, lessons)).toEqual(['absorbed', 'rejected', 'absorbed'])
    expect(routesCalled(network)).toContain('push')

    await hub.grants.consent((await hub.grants.requests())[0].id)
    await syncAll(ann)
    expect(await statusAt(hub, lessons[1])).toBe('active')
  })

  test.each([
    ['has no such route', async () => ({ status: 404, headers: {}, body: Buffer.from('{}') })],
    ['always fails on it', () => Promise.reject(new Error('connection reset'))],
  ])('goes one item at a time to a peer that %s', async (_, answer) => {
    const { network, ann } = await link()
    const lessons = await shareMany(ann, 2)
    network.intercept = (request, deliver) => (request.url.endsWith('/push') ? answer() : deliver(request))
    expect(await ann.sync()).toEqual([{ peer: 'hub', pulled: 0, pushed: 2, waiting: 0 }])
    expect(routesCalled(network).slice(-3)).toEqual(['push', 'message', 'message'])
    expect(await verdictsOn(ann, lessons)).toEqual(['absorbed', 'absorbed'])
  })
})
