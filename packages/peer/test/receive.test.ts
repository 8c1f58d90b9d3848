import { join } from 'node:path'
import { openSqliteStore } from '@a2a/absorption-store'
import { A2AError, parseJson } from '@a2a/core'
import { signMessage, verifyMessage } from '@a2a/crypto'
import fc from 'fast-check'
import { describe, expect, onTestFinished, test } from 'vitest'
import { injection, openPeer, packet, propose, rejected, scratchHome, settableClock } from './harness.ts'

const secure = { signKey: 'key', replayWindowSeconds: 600 }

async function openStore() {
  const store = await openSqliteStore(join(scratchHome(), 'store.db'))
  onTestFinished(() => store.close())
  return store
}

describe('the order of checks', () => {
  test('mending the first fault of a message uncovers the next', async () => {
    const peer = await openPeer({ ...secure, coreConstraints: ['tools'], limits: { negotiationRounds: 1 } })
    await peer.deliver(propose({ negotiation_id: 'spent' }))
    const worst = propose({ negotiation_id: 'spent', offered_packet: packet('nested', injection), extra: 1 })
    const clean = { ...worst, offered_packet: packet('nested') }
    const fresh = { ...clean, negotiation_id: undefined }

    expect(await peer.deliverRaw({ ...worst, version: '0.5' })).toMatchObject(
      rejected('unsupported_version', 'nested'),
    )
    expect((await peer.deliverRaw(worst)).reason).toBe('signature verification failed')
    expect(await peer.deliverRaw(signMessage(worst, 'key'))).toMatchObject(rejected('replay_or_stale'))
    expect(await peer.deliver(worst)).toMatchObject(rejected('content_policy', 'nested'))
    expect(await peer.deliver(clean)).toMatchObject(rejected('negotiation_limit'))
    expect(await peer.deliver(fresh)).toMatchObject(rejected('immutable_constraint'))
    expect(await peer.deliver({ ...fresh, target_constraint: 'x' })).toMatchObject(rejected('schema_invalid'))
    expect(await peer.deliver(propose({ target_constraint: 'x' }))).toMatchObject(
      rejected('negotiation_unsupported', 'unknown'),
    )
    expect(await peer.list()).toEqual([])
  })

  test.each([
    ['a pushed result with no note', { packet_ref: 'a', status: 'absorbed' }, 'hard-gate violation', 'a'],
    ['a blank id', packet('   '), 'missing_id', 'unknown'],
    ['the reserved id', packet('unknown'), 'missing_id', 'unknown'],
    ['a directive under a blank id', packet('   ', injection), 'content_policy', 'unknown'],
    ['a directive under a numeric id', packet(7, injection), 'content_policy', 'unknown'],
    ['an empty object', {}, 'schema_invalid', 'unknown'],
    ['an array', '[]', 'invalid json: the body is not an object', 'unknown'],
    ['a NUL', packet('a', { deep: ['x\0y'] }), 'invalid_text: NUL character in content/deep/0', 'a'],
    ['a NUL in the id', packet('a\0b', {}), 'invalid_text: NUL character in id', 'a\0b'],
    ['an id past the limit', packet('x'.repeat(513)), 'limit_exceeded: id', 'x'.repeat(513)],
  ])('%s is refused and not stored', async (_, message, prefix, ref) => {
    const peer = await openPeer()
    expect(await peer.deliver(message)).toMatchObject(rejected(prefix, ref))
    expect(await peer.list()).toEqual([])
  })

  test('profiles and results are acknowledged, and every reply is signed', async () => {
    const peer = await openPeer(secure)
    const replies = [
      await peer.deliver({ constraints: [], improvement_prefs: [], shareable_types: [] }),
      await peer.deliver({ packet_ref: 'a', status: 'rejected', reason: 'no' }),
      await peer.deliver(packet('x'.repeat(512))),
      await peer.deliverRaw('{'),
      (await peer.refuse({ code: 'payload_too_large' })).message,
    ]
    expect(replies.map(({ type, status }) => type ?? status)).toEqual([
      'profile_ack',
      'result_ack',
      'isolated',
      'rejected',
      'rejected',
    ])
    for (const reply of replies) expect(verifyMessage(reply, 'key')).toBe(true)
  })

  test('optional methods need enabling, and parameter_delta cannot be', async () => {
    const using = (method) => packet(method, undefined, { absorption: { method } })
    const peer = await openPeer({ optionalMethods: ['trajectory_replay'] })
    expect((await peer.deliver(using('trajectory_replay'))).status).toBe('isolated')
    for (const method of ['local_adapter_hint', 'parameter_delta', 'other']) {
      expect((await peer.deliver(using(method))).reason).toBe(`unsupported method: ${method}`)
    }
    await expect(openPeer({ optionalMethods: ['parameter_delta'] })).rejects.toMatchObject({
      code: 'invalid_option',
    })
  })

  test('no JSON value in any field causes an internal error', async () => {
    const peer = await openPeer({ coreConstraints: ['tools'] })
    const bases = [packet('a'), propose(), { packet_ref: 'a', status: 'absorbed' }, { constraints: [] }]
    const fields = [
      'id',
      'content',
      'absorption',
      'expiry',
      'version',
      'status',
      'negotiation_id',
      'offered_packet',
      'effect_summary',
    ]
    const mutant = fc.tuple(
      fc.constantFrom(...bases),
      fc.constantFrom(...fields),
      fc.jsonValue({ stringUnit: 'binary' }),
    )
    for (const [base, field, value] of fc.sample(mutant, { seed: 1, numRuns: 600 })) {
      expect((await peer.deliverRaw(JSON.stringify({ ...base, [field]: value }))).reason).not.toMatch(
        /^internal_error/,
      )
    }
  })
})

describe('what a lesson is known by', () => {
  test('the same packet again changes nothing, whatever its delivery or route', async () => {
    const peer = await openPeer(secure)
    const [first] = await Promise.all([peer.deliver(packet('a')), peer.deliver(packet('a'))])
    const before = await peer.show('a')
    const relayed = packet('a', undefined, { version: '0.3', provenance: { source_ref: 'peer_absorbed:x' } })
    expect(await peer.deliver(relayed)).toEqual(first)
    expect(await peer.show('a')).toEqual(before)
    expect(before.packet).toEqual(packet('a'))
  })

  test("a sender's id with other content is a conflict", async () => {
    const peer = await openPeer(secure)
    await peer.deliver(packet('a'))
    expect(await peer.deliver(packet('a', { tip: 'other' }))).toMatchObject(rejected('id_conflict', 'a'))
    expect(await peer.deliver(packet('a', injection))).toMatchObject(rejected('content_policy', 'a'))
    const smuggled = packet('a', { ...packet('a').content, chain_truncated: injection.tip })
    expect(await peer.deliver(smuggled)).toMatchObject(rejected('content_policy', 'a'))
    expect(await peer.list()).toHaveLength(1)
  })

  test('an anonymous sender cannot claim an id', async () => {
    const peer = await openPeer()
    await peer.deliver(packet('a'))
    expect((await peer.deliver(packet('a', { tip: 'other' }))).status).toBe('isolated')
    const [second, first] = await peer.list()
    await expect(peer.show('a')).rejects.toMatchObject({
      code: 'ambiguous_id',
      message: expect.stringMatching(`${second.delta_id}.*${first.delta_id}`),
    })
  })

  test('numbers are stored as they were signed', async () => {
    const peer = await openPeer(secure)
    await peer.deliver(packet('a', parseJson('{"ratio":1.0,"id":12345678901234567890}')))
    await peer.approve('a')
    expect((await peer.recall()).context).toContain('id: 12345678901234567890\nratio: 1.0')
  })
})

describe('across a restart', () => {
  test('nonces, rounds and lessons are kept', async () => {
    const home = scratchHome()
    const first = await openPeer({ ...secure, home })
    const captured = first.seal(packet('a'))
    await first.deliverRaw(captured)
    for (let round = 0; round < 3; round++) await first.deliver(propose({ negotiation_id: 'n' }))
    await first.close()

    const second = await openPeer({ ...secure, home })
    expect((await second.deliverRaw(captured)).reason).toBe('replay_or_stale: duplicate nonce')
    expect(await second.deliver(propose({ negotiation_id: 'n' }))).toMatchObject(
      rejected('negotiation_limit'),
    )
    expect(await second.list()).toMatchObject([{ id: 'a', status: 'isolated' }])
  })
})

describe('limits', () => {
  test("a sender's rate is refused with a time to retry, and replays do not use it up", async () => {
    const clock = settableClock()
    const peer = await openPeer({ ...secure, now: clock.now, limits: { messagesPerSenderPerMinute: 2 } })
    const captured = peer.seal(packet('a'))
    for (let replay = 0; replay < 5; replay++) await peer.deliverRaw(captured)
    expect((await peer.deliver(packet('b'))).status).toBe('isolated')

    clock.advance(45_000)
    const body = Buffer.from(JSON.stringify(peer.seal(packet('c'))))
    expect((await peer.receive({ body })).refusal).toMatchObject({
      code: 'rate_limited',
      retryAfterSeconds: 15,
    })
    clock.advance(15_000)
    expect((await peer.receive({ body })).message.status).toBe('isolated')
  })

  test('a full review queue refuses new packets until one is decided, and still answers resends', async () => {
    const peer = await openPeer({ limits: { isolatedLessonsPerSender: 1 } })
    await peer.deliver(packet('a'))
    expect(await peer.deliver(packet('b'))).toMatchObject(rejected('quota_exceeded'))
    expect((await peer.deliver(packet('a'))).status).toBe('isolated')
    await peer.reject('a')
    expect((await peer.deliver(packet('b'))).status).toBe('isolated')
  })

  test('rejected content counts against the bytes of its sender', async () => {
    const peer = await openPeer({ limits: { storedBytesPerSender: 100 } })
    await peer.deliver(packet('a', injection))
    expect(await peer.deliver(packet('b', injection))).toMatchObject(rejected('content_policy'))
    expect(await peer.deliver(packet('c'))).toMatchObject(rejected('quota_exceeded'))
    expect(await peer.list()).toMatchObject([{ id: 'a', status: 'rejected' }])
  })

  test('open negotiations are bounded, and lapse', async () => {
    const clock = settableClock()
    const peer = await openPeer({ now: clock.now, limits: { openNegotiationsPerSender: 1 } })
    const round = (id) => peer.deliver(propose({ negotiation_id: id }))
    await round('one')
    expect(await round('two')).toMatchObject(rejected('negotiation_limit: more than 1 open'))
    expect(await round('one')).toMatchObject(rejected('negotiation_unsupported'))
    clock.advance(7 * 86_400_000)
    expect(await round('two')).toMatchObject(rejected('negotiation_unsupported'))
  })

  test('unmetered lifts rates and quotas, and leaves the nonce table and the round cap', async () => {
    const limits = {
      messagesPerSenderPerMinute: 1,
      isolatedLessonsPerSender: 1,
      negotiationRounds: 1,
      liveNonces: 4,
    }
    const peer = await openPeer({ ...secure, limits, unmetered: true })
    await peer.deliver(packet('a'))
    expect((await peer.deliver(packet('b'))).status).toBe('isolated')
    await peer.deliver(propose({ negotiation_id: 'n' }))
    expect(await peer.deliver(propose({ negotiation_id: 'n' }))).toMatchObject(rejected('negotiation_limit'))
    expect(await peer.deliver(packet('c'))).toMatchObject(rejected('overloaded: the nonce table is full'))
  })
})

describe('the store', () => {
  test('gets one event for each message', async () => {
    const store = await openStore()
    const peer = await openPeer({ ...secure, store })
    await peer.deliverRaw(packet('unsigned'))
    for (const message of [
      packet('a'),
      packet('a'),
      {},
      { packet_ref: 'a', status: 'rejected', reason: 'no' },
    ]) {
      await peer.deliver(message)
    }
    expect((await store.events.list()).map(({ kind }) => kind)).toEqual([
      'epoch_opened',
      'refused',
      'isolated',
      'repeated',
      'refused',
      'result_received',
    ])
  })

  test.each([
    [
      new A2AError('store_unavailable', '/private/path is full'),
      'overloaded: the store cannot be written now',
    ],
    [new Error('/private/path broke'), 'internal_error: message handler failed'],
  ])('failing before its commit spends no nonce and reveals nothing: %s', async (error, reason) => {
    const store = await openStore()
    const failing = {
      ...store,
      writeInBatch: (writeAll, item) =>
        store.write((tx) => writeAll(tx, [item]).then(() => Promise.reject(error))),
    }
    const broken = await openPeer({ ...secure, store: failing })
    const message = broken.seal(packet('a'))

    expect(await broken.deliverRaw(message)).toMatchObject({ packet_ref: 'a', reason })
    expect(await broken.list()).toEqual([])
    expect((await (await openPeer({ ...secure, store })).deliverRaw(message)).status).toBe('isolated')
  })
})
