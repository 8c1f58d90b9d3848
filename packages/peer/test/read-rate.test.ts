import { generateIdentity } from '@a2a/crypto'
import { createClient, rateLimitIn } from '@a2a/transport-http'
import { expect, onTestFinished, test } from 'vitest'
import { openPeer, scratchHome, settableClock } from './harness.ts'
import { callerAt, memoryNetwork, pair } from './network-harness.ts'

test("records and a job's status share one rate, which all strangers share too, and which starts again after a minute", async () => {
  const { now, advance } = settableClock(Date.now())
  const hub = await openPeer({ now, limits: { readsPerSenderPerMinute: 2 } })
  const { url } = await hub.listen({ port: 0 })
  const client = createClient()
  onTestFinished(() => client.close())
  const [ann, bob, eve] = [generateIdentity(), generateIdentity(), generateIdentity()]
  await hub.addPeer('ann', { fingerprint: ann.fingerprint })
  const ask = (key, path) => {
    const pairing = { identity: () => key, audience: hub.identity().fingerprint }
    return client.call(url, path, { id: 'none' }, { pairing, attempts: 1 }).then(
      () => 'answered',
      (error) => rateLimitIn(error)?.retryAfterMs ?? error.message,
    )
  }

  expect(await ask(ann, '/a2a/records')).toBe('answered')
  expect(await ask(ann, '/a2a/jobs/status')).toMatch(/not_found/)
  expect([await ask(ann, '/a2a/records'), await ask(ann, '/a2a/jobs/status')]).toEqual([60_000, 60_000])
  expect(await ask(bob, '/a2a/records')).toBe('answered')
  expect([await ask(eve, '/a2a/records'), await ask(generateIdentity(), '/a2a/records')]).toEqual([
    'answered',
    60_000,
  ])
  advance(60_000)
  expect(await ask(ann, '/a2a/records')).toBe('answered')
})

test.each(['/a2a/records', '/a2a/jobs/status'])(
  "a captured request to %s is refused, by another process too, and does not use up its sender's rate",
  async (path) => {
    const network = memoryNetwork()
    const [home, annHome] = [scratchHome(), scratchHome()]
    const options = { home, limits: { readsPerSenderPerMinute: 2 } }
    const hub = await network.server('hub', options)
    await pair(hub, await network.laptop({ home: annHome }), 'ann')
    const captured = []
    const { deliver } = network
    network.deliver = (request) => captured.push(request) && deliver(request)
    const ask = () =>
      callerAt(network, hub, annHome)
        .call(path, { id: 'none' })
        .catch(({ message }) => message)
    await ask()

    await network.server('hub', options)
    for (const _ of [1, 2, 3])
      expect(String(Buffer.from((await deliver(captured[0])).body))).toMatch(/replay_or_stale/)
    expect(JSON.stringify(await ask())).toMatch(/"records"|not_found/)
  },
)
