import { cpSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { judgeCheckpoint, judgeRecord, parseProofFile, readJwks } from '@a2a/audit'
import { generateIdentity } from '@a2a/crypto'
import { createClient, messagePath } from '@a2a/transport-http'
import { describe, expect, onTestFinished, test } from 'vitest'
import { all, claimsBy, decisionsOf, verifiedLog } from './audit-harness.ts'
import { injection, openPeer, packet, scratchHome, settableClock, sumOfGains } from './harness.ts'
import { learnAbout, memoryNetwork, pair, syncAll, team } from './network-harness.ts'

const bodyOf = (message) => ({
  body: Buffer.from(typeof message === 'string' ? message : JSON.stringify(message)),
})

describe('records', () => {
  test.each([
    ['a gain', packet('a', { gain: 0.4 }), { outcome: 'absorbed', reason: 'trial' }],
    ['a harm', packet('a', { gain: -0.4 }), { outcome: 'deny', reason: 'trial_failed' }],
    ['an injection', packet('a', injection), { outcome: 'deny', reason: 'content_policy' }],
    [
      'a stale packet',
      packet('a', undefined, { expiry: { expires_at: 1 } }),
      { outcome: 'deny', reason: 'expired' },
    ],
    ['a wrong shape', {}, { outcome: 'deny', reason: 'schema_invalid' }],
    ['a wrong version', { version: '9' }, { outcome: 'deny', reason: 'unsupported_version' }],
    ['no JSON', '{', { outcome: 'deny', reason: 'invalid_json' }],
  ])('%s is answered with the record of its decision', async (_, message, decision) => {
    const peer = await openPeer({ evaluator: sumOfGains })
    expect(claimsBy(peer, (await peer.receive(bodyOf(message))).record)).toMatchObject({
      ...decision,
      asker: 'anonymous',
    })
  })

  test('a rejected packet is denied again when it is resent', async () => {
    const peer = await openPeer()
    await peer.deliver(packet('a', injection))
    const { record } = await peer.receive(bodyOf(packet('a', injection)))
    expect(claimsBy(peer, record)).toMatchObject({ outcome: 'deny', reason: 'repeated' })
  })

  test('the header carries it, also for what the transport turns away', async () => {
    const peer = await openPeer()
    const { url } = await peer.listen({ port: 0 })
    const post = async (body, headers) =>
      (await fetch(url + messagePath, { method: 'POST', body, headers })).headers.get('a2a-decision')
    expect(claimsBy(peer, await post(JSON.stringify(packet('a'))))).toMatchObject({
      outcome: 'allow',
      reason: 'isolated',
    })
    expect(claimsBy(peer, await post('{}', { origin: 'http://example.test' }))).toMatchObject({
      reason: 'forbidden_origin',
    })
  })

  test('an export holds no content, and verifies across a rotation', async () => {
    const peer = await openPeer()
    await peer.deliver(packet('zebra-id', { tip: 'zebra advice' }))
    await peer.rotateKey()
    await peer.approve('zebra-id', { reason: 'zebra reason' })
    await peer.rollback('zebra-id')
    expect((await verifiedLog(peer)).outcomes).toMatchObject({ absorbed: 1, rolled_back: 1 })
    expect(JSON.stringify(await decisionsOf(peer))).not.toContain('zebra')
  })

  test('a home that has decided nothing has a log that verifies', async () => {
    expect(await verifiedLog(await openPeer())).toMatchObject({ epochs: [expect.anything()] })
  })

  test('a flood of strangers becomes signed counts, and none is lost', async () => {
    const peer = await openPeer({
      signKey: 'key',
      unmetered: true,
      limits: { unauthenticatedRefusalsPerHour: 5 },
    })
    const replies = await Promise.all(Array.from({ length: 500 }, () => peer.receive(bodyOf(packet('a')))))
    expect(replies.filter(({ record }) => record)).toHaveLength(5)
    expect((await peer.receive(bodyOf(peer.seal({})))).record).toBeDefined()
    expect((await verifiedLog(peer)).records).toBe(8)
    expect(await decisionsOf(peer, { outcome: 'folded' })).toMatchObject([
      { reason: 'bad_signature', count: 495 },
    ])
  })

  test('so does what a known sender earns past its rate', async () => {
    const peer = await openPeer({ signKey: 'key', limits: { eventsPerSenderPerHour: 2 } })
    for (let count = 0; count < 5; count++) await peer.deliver({})
    await peer.audit.checkpoint()
    expect(await decisionsOf(peer, { peer: 'shared-key' })).toMatchObject([
      { outcome: 'deny' },
      { outcome: 'deny' },
      { outcome: 'folded', asker: 'shared-key', count: 3 },
    ])
  })

  test('a peer reads the records that concern it, with proofs, and no others', async () => {
    const { network, hub, ann } = await team()
    await ann.send(await learnAbout(ann, 'build'), { to: 'hub' })
    const [kept] = await all(ann.audit.received())

    const client = createClient({ exchange: network.deliver })
    onTestFinished(() => client.close())
    const cy = generateIdentity()
    const pairing = { identity: () => cy, audience: hub.identity().fingerprint }
    const read = async () =>
      (await client.call('http://hub', '/a2a/records', { proofs: true }, { pairing })).records
    expect(await read()).toEqual([])

    await hub.addPeer('cy', { fingerprint: cy.fingerprint })
    await client.send('http://hub', packet('c'), { pairing })
    const records = await read()
    expect(records.map(({ record }) => claimsBy(hub, record).asker)).toEqual([cy.fingerprint, cy.fingerprint])
    expect(records.map(({ record }) => record)).not.toContain(kept.record)
    const { record, proof } = records.at(-1)
    expect(judgeRecord(record, parseProofFile(proof), readJwks(hub.audit.jwks())).verdict).toBe('included')
  })
})

describe('promises', () => {
  test('a trial that never runs lapses, and its sender can list it', async () => {
    const { now, advance } = settableClock()
    const network = memoryNetwork()
    const trials = { runsQueue: false, replyWaitMs: 0, deadlineMs: 1000 }
    const [hub, ann] = [
      await network.server('hub', { evaluator: sumOfGains, trials, now }),
      await network.laptop({ now }),
    ]
    await pair(hub, ann, 'ann', { hostTrust: 'review' })
    await ann.sendMessage(packet('kept', { gain: 0.4 }), { to: 'hub' })
    await ann.sendMessage(packet('broken'), { to: 'hub' })
    await hub.trial('kept')
    expect(await all(ann.audit.promises())).toMatchObject([{ from: 'hub', state: 'open', is_broken: false }])

    advance(1001)
    network.hosts.delete('hub')
    expect(await all(ann.audit.promises())).toMatchObject([
      { state: 'never_started', error: expect.stringContaining('refused') },
    ])
    network.hosts.set('hub', hub)
    const [broken] = await all(ann.audit.promises())
    expect(broken.records.map((record) => claimsBy(hub, record).outcome)).toEqual(['admitted', 'lapsed'])
    expect((await hub.show('broken')).reason).toContain('did not end by the deadline')
  })
})

describe("peers keep each other's checkpoints", () => {
  async function withCopy() {
    const network = memoryNetwork()
    const [home, copy] = [scratchHome(), scratchHome()]
    const reopen = (folder) => network.server('hub', { home: folder, databaseUrl: undefined })
    const [first, ann] = [await reopen(home), await network.laptop()]
    await pair(first, ann, 'ann')
    await first.close()
    cpSync(home, copy, { recursive: true })
    const hub = await reopen(home)
    await learnAbout(hub, 'build')
    await syncAll(ann)
    return { hub, ann, copy, reopen }
  }

  test('in both directions, and an honest log raises nothing', async () => {
    const { hub, ann } = await withCopy()
    await ann.sendMessage(packet('a'), { to: 'hub' })
    await hub.rotateKey()
    await ann.sendMessage(packet('b'), { to: 'hub' })
    expect((await ann.sync())[0].log).toBeUndefined()
    expect((await ann.peers())[0].log.checkpoint).toBe(await hub.audit.checkpoint())
    expect((await hub.peers())[0].log.checkpoint).toBe(await ann.audit.checkpoint())
  })

  test('two histories are a fork, with evidence that anyone can check', async () => {
    const { ann, copy, reopen } = await withCopy()
    const twin = await reopen(copy)
    for (const topic of ['link', 'lint']) await learnAbout(twin, topic)
    const [{ log }] = await ann.sync()
    const { kept, update } = log.alarm.evidence
    expect(judgeCheckpoint(kept, update, readJwks(twin.audit.jwks())).verdict).toBe('fork')
    await ann.sync()
    expect(await decisionsOf(ann, { outcome: 'witnessed' })).toMatchObject([{ reason: 'fork' }])
  })

  test('so is a record that was handed out and is not in the log, though every checkpoint fits', async () => {
    const network = memoryNetwork()
    const [home, copy] = [scratchHome(), scratchHome()]
    const [first, ann] = [await network.server('hub', { home }), await network.laptop()]
    await pair(first, ann, 'ann')
    await first.close()
    cpSync(home, copy, { recursive: true })
    await network.server('hub', { home })
    await ann.sendMessage(packet('a'), { to: 'hub' })

    const twin = await network.server('hub', { home: copy })
    await learnAbout(twin, 'link')
    const [{ log }] = await ann.sync()
    const { kept, logged } = log.alarm.evidence
    expect(claimsBy(twin, kept).seq).toBe(claimsBy(twin, logged).seq)
  })

  test('a home that was put back opens a new epoch, and is reported as that', async () => {
    const { ann, copy, reopen } = await withCopy()
    const restored = await reopen(copy)
    expect((await ann.sync())[0].log).toEqual({
      restart: { at: expect.any(String), lost_records: 1, last_checkpoint: expect.any(String) },
    })
    expect((await verifiedLog(restored)).epochs).toHaveLength(2)
    expect((await ann.sync())[0].log).toBeUndefined()
  })

  test('so is one that lost all but its key', async () => {
    const { ann, copy, reopen } = await withCopy()
    rmSync(join(copy, 'store.db'))
    await (await reopen(copy)).addPeer('ann', { fingerprint: ann.identity().fingerprint })
    expect((await ann.sync())[0].log.restart.lost_records).toBeGreaterThan(1)
  })
})
