import { describe, expect, test } from 'vitest'
import { openPeer } from './harness.ts'
import { importAbout, memoryNetwork, pair } from './network-harness.ts'

const never = () => new Promise(() => {})
const pathOf = ({ url }) => new URL(url).pathname

/** Ann has five lessons waiting for the hub. The hub never answers the requests that `isIgnored` picks. */
async function annWithBacklog(isIgnored, { ignore = never, timeoutMs = 2000 } = {}) {
  const network = memoryNetwork()
  const hub = await network.server('hub')
  const ignored = []
  let isSharing = false
  function exchange(request) {
    if (!isSharing || !isIgnored(request)) return network.deliver(request)
    ignored.push(pathOf(request))
    return ignore()
  }
  const ann = await openPeer({ client: { exchange, timeoutMs, sleep: async () => {} } })
  await pair(hub, ann, 'ann')
  await ann.sync()
  for (const topic of ['kiln', 'loom', 'pump', 'oven', 'mill'])
    await ann.share([(await importAbout(ann, topic)).id], { to: ['hub'] })
  isSharing = true
  return { network, hub, ann, ignored }
}

describe('a hub that does not answer', () => {
  test('is asked once, and the other peers get their lessons', async () => {
    const { network, ann, ignored } = await annWithBacklog(({ url }) => url.startsWith('http://hub'))
    const other = await network.server('other')
    await pair(other, ann, 'ann')
    await ann.share([(await importAbout(ann, 'lathe')).id], { to: ['other'] })

    expect(await ann.sync()).toMatchObject([
      { peer: 'hub', waiting: 5, error: expect.stringContaining('no complete reply within 2 s') },
      { peer: 'other', waiting: 0 },
    ])
    expect(ignored).toEqual(['/a2a/feed'])
    expect(await other.list()).toHaveLength(1)
  })

  test('after the pull is given up at the third timeout, and nothing is lost', async () => {
    let isSilent = true
    const { hub, ann, ignored } = await annWithBacklog((sent) => isSilent && pathOf(sent) !== '/a2a/feed')

    expect(await ann.sync()).toMatchObject([{ waiting: 5, error: expect.stringContaining('within 2 s') }])
    expect(ignored).toEqual(['/a2a/push', '/a2a/message', '/a2a/message'])
    isSilent = false
    await ann.sync()
    expect(await hub.list()).toHaveLength(5)
  })

  test('to a page and to one lesson still gets the rest, one at a time', async () => {
    // The timeouts come at once, so that a busy machine cannot make the answered requests late too.
    const timedOut = Object.assign(new Error('timed out'), { code: 'UND_ERR_CONNECT_TIMEOUT' })
    const { hub, ann } = await annWithBacklog(({ body }) => Buffer.from(body).includes('kiln'), {
      ignore: () => Promise.reject(timedOut),
      timeoutMs: 30_000,
    })

    expect(await ann.sync()).toMatchObject([{ waiting: 1, error: expect.stringContaining('timed out') }])
    expect(await hub.list()).toHaveLength(4)
  })
})

describe('the code of a refusal', () => {
  test('is in the report when the clocks differ', async () => {
    const network = memoryNetwork()
    let aheadMs = 0
    const hub = await network.server('hub', { now: () => Date.now() + aheadMs })
    const ann = await network.laptop()
    await pair(hub, ann, 'ann')
    aheadMs = 3_600_000

    expect(await ann.sync()).toMatchObject([{ refusal: 'replay_or_stale' }])
  })

  test('is there for a peer that shares only a key', async () => {
    const network = memoryNetwork()
    const now = () => Date.now() + 3_600_000
    await network.server('hub', { signKey: 'key', replayWindowSeconds: 300, now })
    const ann = await network.laptop()
    await ann.addPeer('hub', { url: 'http://hub', signKey: 'key' })
    await ann.share([(await importAbout(ann, 'kiln')).id], { to: ['hub'] })

    expect(await ann.sync()).toMatchObject([{ refusal: 'replay_or_stale' }])
  })

  test('is not read from a failure that only quotes one', async () => {
    const network = memoryNetwork()
    const ann = await network.laptop()
    await pair(await network.server('hub'), ann, 'ann')
    network.intercept = async () => ({
      status: 502,
      headers: {},
      body: Buffer.from('{"reason":"replay_or_stale"}'),
    })

    const [report] = await ann.sync()
    expect(report.error).toContain('replay_or_stale')
    expect(report.refusal).toBeUndefined()
  })
})
