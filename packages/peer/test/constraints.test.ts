import { describe, expect, test } from 'vitest'
import { injection, openPeer, packet, propose, rejected, sumOfGains } from './harness.ts'
import { hourMs, latest, market, verdictOn } from './negotiation-harness.ts'
import { learnAbout, statusAt, syncAll } from './network-harness.ts'

describe('constraints', () => {
  test('refuse what they exclude from any sender, and nothing of it is kept', async () => {
    const peer = await openPeer({
      profile: { constraints: ['methods: retrieval'] },
      coreConstraints: ['no pii'],
    })
    const injected = packet('a', undefined, { absorption: { method: 'prompt_injection' } })
    expect(await peer.deliver(injected)).toMatchObject(rejected('excluded_by_constraint.*method'))
    expect(await peer.deliver(packet('a', { tags: ['PII'] }))).toMatchObject(
      rejected('excluded_by_constraint'),
    )
    expect(await peer.deliver(packet('a'))).toMatchObject({ status: 'isolated' })
  })

  test('a rate counts only the packets that enter', async () => {
    const peer = await openPeer({ profile: { constraints: ['rate: 2/hour', 'no pii'] } })
    for (const one of [packet('a'), packet('a'), packet('x', { tags: ['pii'] })]) await peer.deliver(one)
    expect(await peer.deliver(packet('b'))).toMatchObject({ status: 'isolated' })
    const { refusal } = await peer.receive({ body: Buffer.from(JSON.stringify(packet('c'))) })
    expect(refusal).toMatchObject({ code: 'rate_limited', retryAfterSeconds: expect.closeTo(3600, -2) })
  })

  test('an agreement lets in one peer, for its duration', async () => {
    const { ann, bob, ask, clock } = await market()
    const send = async (from, topic) =>
      from.send(await learnAbout(from, topic, { type: 'strategy_fragment' }), { to: 'hub' })
    await ask('types', 'failure_mode, strategy_fragment')
    expect(await send(ann, 'pump')).toMatchObject({ status: 'absorbed' })
    expect(await send(bob, 'valve')).toMatchObject(rejected('excluded_by_constraint'))
    clock.advance(hourMs)
    expect(await send(ann, 'boiler')).toMatchObject(rejected('excluded_by_constraint'))
  })

  test('lessons that wait under a rate do not hold up the proposal that raises it', async () => {
    const { hub, ann } = await market()
    for (const topic of 'abcdef') await ann.share([(await learnAbout(ann, `part ${topic}`)).id])
    expect(await ann.sync()).toMatchObject([{ waiting: 4, deferred: expect.stringMatching(/rate: 2\/hour/) }])
    await ann.negotiation.propose({ peer: 'hub', target: 'rate', change: '10/hour' })
    expect(await ann.sync()).toMatchObject([{ pushed: 5, waiting: 0 }])
    expect(await hub.list()).toHaveLength(6)
  })
})

describe('nested packets', () => {
  async function withConditional(target, change, hubOptions) {
    const world = await market(hubOptions)
    const lesson = await learnAbout(world.ann, 'pump', { details: { gain: 0.5 } })
    await world.ask(target, change, { conditionalLesson: lesson.id })
    const found = async () => (await world.hub.search('The pump fails')).items.map(({ id }) => id)
    return { ...world, lesson, found }
  }

  test('an offered lesson stays whatever is decided, and a conditional one gets its result too', async () => {
    const { hub, ann, bob, ask } = await market()
    const [gift, bait] = [await learnAbout(ann, 'pump'), await learnAbout(ann, 'valve')]
    await ask('colour', 'blue', { offeredLesson: gift.id, conditionalLesson: bait.id })
    expect(await verdictOn(ann, gift)).toMatchObject({ status: 'absorbed' })
    expect((await verdictOn(ann, bait)).said).toMatch(/^not_agreed: its offer was rejected/)
    expect(await statusAt(hub, bait)).toBeUndefined()

    await syncAll(bob)
    expect(await statusAt(bob, gift)).toBe('active')
    await ann.retract(gift.id)
    await syncAll(ann, bob)
    expect(await statusAt(bob, gift)).toBe('rolled_back')
  })

  test('both get the refusal of their message', async () => {
    const { ann, ask } = await market()
    const lessons = [await learnAbout(ann, 'pump'), await learnAbout(ann, 'valve')]
    await ask('no pii', 'lifted', { offeredLesson: lessons[0].id, conditionalLesson: lessons[1].id })
    for (const one of lessons) expect((await verdictOn(ann, one)).said).toMatch(/^immutable_constraint/)
  })

  test('the screen refuses the whole offer', async () => {
    const { hub, ann } = await market()
    const offer = {
      target_constraint: 'rate',
      proposed_change: '5/hour',
      conditional_packet: packet('c', injection),
    }
    expect(await ann.sendMessage(propose(offer), { to: 'hub' })).toMatchObject(
      rejected('content_policy', 'c'),
    )
    expect(await hub.negotiation.list()).toEqual([])
  })

  test('an offered lesson with no room does not undo its offer, or have it sent for ever', async () => {
    const { ann, ask } = await market({ limits: { storedBytesPerSender: 1 } })
    await ann.send(await learnAbout(ann, 'boiler'), { to: 'hub' })
    const gift = await learnAbout(ann, 'pump')
    expect(await ask('seats', '5', { offeredLesson: gift.id })).toMatchObject({ phase: 'waiting' })
    expect((await verdictOn(ann, gift)).said).toMatch(/^quota_exceeded/)
    expect(await ann.peers()).toMatchObject([{ outbox: 0 }])
  })

  test('those of an offer that was pulled get their results', async () => {
    const accepting = { negotiation: { policy: () => ({ type: 'accept' }) }, coreConstraints: ['no pii'] }
    const { hub, ann } = await market({}, accepting)
    const [gift, loan] = [await learnAbout(hub, 'pump', { tags: ['pii'] }), await learnAbout(hub, 'valve')]
    const lessons = { offeredLesson: gift.id, conditionalLesson: loan.id }
    await hub.negotiation.propose({ peer: 'ann', target: 'seats', change: '2', ...lessons })
    await syncAll(ann)
    expect(await latest(hub)).toMatchObject({ phase: 'agreed' })
    expect((await verdictOn(hub, gift)).said).toMatch(/^excluded_by_constraint/)
    expect(await verdictOn(hub, loan)).toMatchObject({ status: 'absorbed' })
  })

  test('a conditional lesson enters on acceptance, goes no further, and ends with the agreement', async () => {
    const { hub, ann, bob, clock, lesson, found } = await withConditional('seats', '5')
    expect(await hub.list()).toEqual([])
    const { id, conditional_packet } = await latest(hub)
    expect(conditional_packet.id).toBe(lesson.id)

    await hub.negotiation.decide(id, { type: 'accept' })
    await syncAll(ann, bob)
    expect(await found()).toEqual([lesson.id])
    expect(await verdictOn(ann, lesson)).toMatchObject({ status: 'absorbed' })
    expect(await bob.list()).toEqual([])
    await expect(hub.share([lesson.id], { to: ['bob'] })).rejects.toMatchObject({ code: 'not_shareable' })

    clock.advance(hourMs)
    expect(await found()).toEqual([])
    await syncAll(ann)
    expect(await statusAt(hub, lesson)).toBe('rolled_back')
    expect((await verdictOn(ann, lesson)).said).toMatch(/^rolled_back: the agreement/)
    await expect(hub.approve(lesson.id)).rejects.toThrow(/agreement.*has ended/)
  })

  test('it has to pass a trial like any other', async () => {
    const { hub, ann, ask } = await market({ evaluator: sumOfGains })
    await hub.updatePeer('ann', { trust: 'review' })
    const lesson = await learnAbout(ann, 'pump', { details: { gain: 0.5 } })
    await ask('rate', '5/hour', { conditionalLesson: lesson.id })
    await syncAll(hub)
    expect(await hub.show(lesson.id)).toMatchObject({ status: 'active', evidence: 'trial', sender: 'ann' })
  })

  test('it lasts as long as its last agreement, and comes back with a new one', async () => {
    const { hub, ask, clock, lesson, found } = await withConditional('rate', '5/hour')
    const foundAfterAnHour = async () => {
      clock.advance(hourMs)
      await hub.sync()
      return found()
    }
    await ask('rate', '6/hour', { conditionalLesson: lesson.id, duration: '2h' })
    expect([await foundAfterAnHour(), await foundAfterAnHour()]).toEqual([[lesson.id], []])
    await ask('rate', '7/hour', { conditionalLesson: lesson.id })
    expect([await found(), await foundAfterAnHour()]).toEqual([[lesson.id], []])
  })

  test('once its author shares it outright, it stays and travels', async () => {
    const { hub, ann, bob, clock, lesson } = await withConditional('rate', '5/hour')
    await ann.share([lesson.id])
    await syncAll(ann)
    clock.advance(hourMs)
    await syncAll(hub, bob)
    expect([await statusAt(hub, lesson), await statusAt(bob, lesson)]).toEqual(['active', 'active'])
  })

  test('removing a peer ends its agreements and offers, and its conditional lessons', async () => {
    const { hub, ask, lesson } = await withConditional('rate', '5/hour')
    await ask('seats', '5')
    await hub.removePeer('ann')
    expect(await hub.negotiation.agreements()).toEqual([])
    expect(await hub.negotiation.list()).toMatchObject([{ phase: 'closed' }, { phase: 'ended' }])
    expect(await statusAt(hub, lesson)).toBe('rolled_back')
  })
})
