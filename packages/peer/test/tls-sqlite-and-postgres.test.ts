import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { backUpHome, restoreHome } from '../src/index.ts'
import { databaseFor, openPeer, scratchHome } from './harness.ts'
import { learnAbout, statusAt, syncAll } from './network-harness.ts'

async function startHub(home, options) {
  const hub = await openPeer({ home, ...options })
  const { url, port } = await hub.listen({ port: 0 })
  return { ...hub, plainUrl: url, url: `https://127.0.0.1:${port}` }
}

async function joined(hub, url, name) {
  const laptop = await openPeer()
  await laptop.join((await hub.invite({ url, name, trust: 'absorb' })).code, { trust: 'absorb' })
  return laptop
}

describe('a hub with no certificate', () => {
  test('passes lessons between a plain pair and a pinned one, and the plain one can move to TLS', async () => {
    const hub = await startHub(scratchHome())
    const [ann, bob] = [await joined(hub, hub.plainUrl, 'ann'), await joined(hub, hub.url, 'bob')]
    const lesson = await learnAbout(ann, 'kiln')
    await ann.share([lesson.id])
    await syncAll(ann, bob)
    expect(await statusAt(bob, lesson)).toBe('active')

    await ann.updatePeer('hub', { url: hub.url })
    await ann.retract(lesson.id)
    await syncAll(ann, bob)
    expect(await statusAt(bob, lesson)).toBe('rolled_back')
  })

  test('is trusted after a rotation, as a replica, and as a restored backup at another address', async () => {
    const home = scratchHome()
    const hub = await startHub(home)
    const { code } = await hub.invite({ url: hub.url })
    await hub.rotateKey()
    const ann = await openPeer()
    await ann.join(code)
    await hub.rotateKey()

    const [file, newHome] = [join(scratchHome(), 'backup.db'), scratchHome()]
    await backUpHome({ home, databaseUrl: await databaseFor({ home }) }, file)
    await restoreHome({ home: newHome }, file, { stoppedForMs: 3_600_000 })
    for (const other of [await startHub(home), await startHub(newHome, { databaseUrl: undefined })]) {
      await ann.updatePeer('hub', { url: other.url })
      const lesson = await learnAbout(ann, `kiln at ${other.url}`)
      expect(await ann.send(lesson, { to: 'hub' })).toMatchObject({ status: 'isolated' })
    }
  })

  test('takes jobs, proposals, revocations and requests for records over TLS', async () => {
    const negotiation = { rules: [{ constraint: 'tone' }] }
    const jobs = { double: ({ args }) => ({ n: args.n * 2 }), wait: () => new Promise(() => {}) }
    const hub = await startHub(scratchHome(), { jobs, negotiation })
    const ann = await joined(hub, hub.url, 'ann')
    const { job } = await ann.jobs.request('hub', { action: 'double', args: { n: 2 } })
    expect(await ann.jobs.wait(job.id, { at: hub.url })).toMatchObject({ result: { n: 4 } })

    const { job: open } = await ann.jobs.request('hub', { action: 'wait' })
    const unkept = []
    for await (const { id, error } of ann.audit.promises()) unkept.push({ id, error })
    expect(unkept).toEqual([{ id: open.id, error: undefined }])

    await ann.negotiation.propose({ peer: 'hub', target: 'tone', change: 'casual' })
    await syncAll(ann)
    expect(await hub.negotiation.list()).toHaveLength(1)

    const { chain } = await hub.grants.issue({ to: 'ann', actions: { double: {} } })
    await syncAll(ann)
    const { statements } = await ann.grants.revoke((await ann.grants.delegate(chain, { to: 'hub' })).chain)
    await ann.grants.sendRevocation(statements[0], 'hub')
  })

  test('can be added by its fingerprint, and not by its address alone', async () => {
    const [hub, ann] = [await startHub(scratchHome()), await openPeer()]
    await expect(ann.addPeer('hub', { url: hub.url })).rejects.toThrow(/not trusted.*give its fingerprint/)
    await ann.addPeer('hub', { url: hub.url, fingerprint: hub.identity().fingerprint })
    await hub.addPeer('ann', { fingerprint: ann.identity().fingerprint })
    expect(await ann.send(await learnAbout(ann, 'kiln'), { to: 'hub' })).toMatchObject({ status: 'isolated' })
  })
})

test('an invite for plain HTTP beyond loopback has to be allowed', async () => {
  const hub = await openPeer({ publicUrl: 'http://hub.example' })
  for (const url of [undefined, 'HTTP://10.0.0.5:8002', 'http://127.0.0.1.example']) {
    await expect(hub.invite({ url })).rejects.toThrow(/unencrypted; use https/)
    await hub.invite({ url, allowHttp: true })
  }
  for (const url of ['http://localhost:8002', 'http://[::1]:8002']) await hub.invite({ url })
})
