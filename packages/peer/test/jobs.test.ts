import { readRecord } from '@a2a/audit'
import { A2AError } from '@a2a/core'
import { describe, expect, test, vi } from 'vitest'
import { all, claimsBy, decisionsOf, verifiedLog } from './audit-harness.ts'
import { openPeer, scratchHome, settableClock } from './harness.ts'
import { memoryNetwork, pair } from './network-harness.ts'

const never = () => new Promise(() => {})
const upTo = (max) => ({ pay: { amount: { kind: 'range', max } } })
const started = (peer, id) => vi.waitFor(async () => expect((await peer.jobs.get(id)).state).toBe('running'))

describe('a job of its own', () => {
  test.each([
    [({ args }) => args.n * 2, { state: 'completed', result: 4 }],
    [
      () => Promise.reject(new A2AError('no_funds', 'empty')),
      { state: 'failed', result: { error: 'no_funds: empty' } },
    ],
    [
      () => Promise.reject(new Error('/private/path')),
      { state: 'failed', result: { error: 'its handler failed' } },
    ],
    [() => 'x'.repeat(2 ** 20), { state: 'failed', result: { error: expect.stringContaining('larger') } }],
  ])('ends in a signed outcome (%#)', async (work, ending) => {
    const peer = await openPeer({ jobs: { work } })
    const { id, record } = await peer.jobs.admit({ action: 'work', args: { n: 2 } })
    expect(claimsBy(peer, record)).toMatchObject({
      outcome: 'admitted',
      commitment: { id, deadline_ms: expect.any(Number) },
    })
    const job = await peer.jobs.wait(id)
    expect(job).toMatchObject(ending)
    expect(claimsBy(peer, job.record).outcome).toBe(ending.state)
  })

  test('lapses at its deadline, or can be cancelled before', async () => {
    const { now, advance } = settableClock()
    const peer = await openPeer({ jobs: { work: never }, now })
    const [a, b] = [
      await peer.jobs.admit({ action: 'work', withinMs: 1000 }),
      await peer.jobs.admit({ action: 'work' }),
    ]
    await started(peer, a.id)
    advance(1000)
    expect(claimsBy(peer, (await peer.jobs.wait(a.id)).record)).toMatchObject({
      outcome: 'lapsed',
      reason: 'never_ended',
    })
    expect((await peer.jobs.cancel(b.id)).state).toBe('cancelled')
    await expect(peer.jobs.cancel(b.id)).rejects.toMatchObject({ code: 'wrong_status' })
  })

  test('that ends after its deadline has lapsed', async () => {
    const { now, advance } = settableClock()
    const peer = await openPeer({ jobs: { work: () => advance(2000) }, now })
    const { id } = await peer.jobs.admit({ action: 'work', withinMs: 1000 })
    expect((await peer.jobs.wait(id)).state).toBe('lapsed')
  })

  test('is refused if its record could not be signed', async () => {
    const peer = await openPeer({ jobs: { work: never } })
    await expect(peer.jobs.admit({ action: 'work', request: { asker: 'Jane Doe' } })).rejects.toThrow(
      'request: asker',
    )
  })

  test('outlives its worker, and starts again without a new admission', async () => {
    const home = scratchHome()
    const first = await openPeer({ home, jobs: { work: never } })
    const { id } = await first.jobs.admit({ action: 'work' })
    await started(first, id)
    await first.close()

    const second = await openPeer({ home, jobs: { work: ({ attempt }) => attempt } })
    expect((await second.jobs.wait(id)).result).toBe(2)
    const outcomes = (await decisionsOf(second, { commitment: id })).map(({ outcome }) => outcome)
    expect(outcomes).toEqual(['admitted', 'started', 'interrupted', 'resumed', 'completed'])
  })
})

describe('jobs between operators', () => {
  async function world(handlers) {
    const network = memoryNetwork()
    const user = await network.server('user', {
      trustedRoots: ['self'],
      jobs: { pay: ({ isOwnWorkflow }) => isOwnWorkflow },
    })
    const peers = { network, user, agent: await network.laptop() }
    for (const [name, pay] of Object.entries(handlers))
      peers[name] = await network.server(name, { trustedRoots: [user.audit.jwks()], jobs: { pay } })
    const { chain, workflow, hash } = await user.grants.issue({
      to: peers.agent.audit.jwks().keys[0],
      actions: upTo(100),
    })
    const pay = (to, amount, more) =>
      peers.agent.jobs.request(`http://${to}`, { action: 'pay', args: { amount }, grant: chain, ...more })
    return Object.assign(peers, { pay, workflow, hash })
  }

  test('a subtask needs no prompt, and the first operator knows its own workflow', async () => {
    const w = await world({
      async b({ id, args, grant }) {
        const { job } = await w.b.jobs.request('http://user', { action: 'pay', args, grant, key: id })
        return (await w.b.jobs.wait(job.id, { at: 'http://user' })).result
      },
    })
    const { job } = await w.pay('b', 5, { delegate: upTo(10) })
    expect(await w.agent.jobs.wait(job.id, { at: 'http://b' })).toMatchObject({
      result: true,
      workflow: w.workflow,
    })
    expect(await all(w.agent.audit.promises())).toEqual([])
    await expect(w.user.jobs.get(job.id, { at: 'http://b' })).rejects.toThrow('not_found')
    await verifiedLog(w.b, { workflow: w.workflow })
  })

  test('the same key gives the same job, and with other arguments a conflict', async () => {
    const { pay } = await world({ b: never })
    const [first, again] = [await pay('b', 5, { key: 'k' }), await pay('b', 5, { key: 'k' })]
    expect([again.job.id, again.record]).toEqual([first.job.id, first.record])
    expect((await pay('b', 6, { key: 'k' })).reason).toMatch(/^id_conflict/)
  })

  test('a person consents once to a step outside the scope, and the work goes on', async () => {
    const { pay, user, b, workflow } = await world({ b: () => 'paid' })
    const refusals = []
    const paying = pay('b', 500, {
      consentFrom: 'http://user',
      waitsForConsent: true,
      onRefusal: (each) => refusals.push(each),
    })
    const { id, would_permit } = await vi.waitUntil(async () => (await user.grants.requests())[0])
    expect(would_permit.join()).toContain('500')
    await user.grants.consent(id)

    expect((await paying).job.workflow).toBe(workflow)
    expect(refusals.map(({ record }) => claimsBy(b, record).reason)).toEqual(['consent_required'])
    expect((await pay('b', 500)).job).toBeDefined()
    expect(await pay('b', 501, { consentFrom: 'http://user' })).toMatchObject({ consent: 'waiting' })
    await user.grants.decline((await user.grants.requests())[0].id)
    expect(await pay('b', 501, { consentFrom: 'http://user', waitsForConsent: true })).toMatchObject({
      consent: 'declined',
    })
  })

  test('a hand-over moves the promise and the grant, and both sides sign it', async () => {
    const { pay, b, c, agent } = await world({
      b: never,
      c: ({ grant, attempt }) => [grant.split('~').length, attempt],
    })
    const { job, record } = await pay('b', 5, { delegate: true })
    await started(b, job.id)
    const taken = await b.jobs.handOver(job.id, 'http://c')

    expect(claimsBy(c, taken.record)).toMatchObject({
      outcome: 'resumed',
      commitment: {
        operator: b.identity().fingerprint,
        record: readRecord(record).hash,
        deadline_ms: Date.parse(job.deadline),
        inherited: ['commitment', 'deadline', 'grant'],
      },
    })
    const ended = await agent.jobs.wait(job.id, { at: 'http://b' })
    expect(claimsBy(b, ended.record)).toMatchObject({
      outcome: 'handed_over',
      commitment: { operator: c.identity().fingerprint },
    })
    expect((await c.jobs.wait(taken.job.id)).result).toEqual([3, 1])
  })

  test('a job goes to one operator only, and to none once its grant is revoked', async () => {
    const { pay, user, hash, b, c } = await world({ b: never, c: never, d: never })
    const [first, second] = [await pay('b', 5, { delegate: true }), await pay('b', 6, { delegate: true })]
    const both = await Promise.allSettled(
      ['c', 'd'].map((name) => b.jobs.handOver(first.job.id, `http://${name}`)),
    )
    expect(both.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected'])

    await b.grants.takeRevocation((await user.grants.revoke(hash)).statements[0])
    await expect(b.jobs.handOver(second.job.id, 'http://c')).rejects.toMatchObject({ code: 'revoked' })
    expect((await b.jobs.get(second.job.id)).state).toBe('failed')
    expect((await c.jobs.list()).length).toBeLessThan(2)
  })

  test('a job that the other operator refuses stays where it was', async () => {
    const { pay, b } = await world({ b: ({ attempt }) => (attempt === 1 ? never() : 'done'), c: never })
    const { job } = await pay('b', 5)
    await started(b, job.id)
    expect((await b.jobs.handOver(job.id, 'http://c')).reason).toMatch(/^signature verification failed/)
    expect((await b.jobs.wait(job.id)).result).toBe('done')
  })

  test('a revocation of the root stops what was admitted below it and has not started', async () => {
    const w = await world({})
    const options = { trustedRoots: [w.user.audit.jwks()], limits: { runningJobs: 1 } }
    let finish = null
    const finished = new Promise((resolve) => {
      finish = resolve
    })
    const b = await w.network.server('b', { ...options, jobs: { pay: () => finished } })
    const [first, second] = [await w.pay('b', 1), await w.pay('b', 2)]
    await started(b, first.job.id)
    await w.user.grants.sendRevocation((await w.user.grants.revoke(w.hash)).statements[0], 'http://b')
    finish()
    expect(claimsBy(b, (await b.jobs.wait(second.job.id)).record)).toMatchObject({
      outcome: 'failed',
      reason: 'revoked',
    })
    expect((await w.pay('b', 1)).reason).toMatch(/^unauthorized: revoked/)
  })

  test('with no trusted root, jobs are for paired peers alone', async () => {
    const network = memoryNetwork()
    const hub = await network.server('hub', { jobs: { work: never }, limits: { openJobsPerSender: 1 } })
    const [ann, stranger] = [await network.laptop(), await network.laptop()]
    await pair(hub, ann, 'ann')
    expect((await stranger.jobs.request('http://hub', { action: 'work' })).reason).toMatch(
      /^signature verification failed/,
    )
    expect((await ann.jobs.request('hub', { action: 'other' })).reason).toMatch(/^not_found/)
    expect((await ann.jobs.request('hub', { action: 'work' })).job).toBeDefined()
    expect((await ann.jobs.request('hub', { action: 'work' })).reason).toMatch(/^quota_exceeded/)
  })
})
