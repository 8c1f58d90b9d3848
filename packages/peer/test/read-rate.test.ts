import { generateIdentity } from '@a2a/crypto'
import { createClient } from '@a2a/transport-http'
import { rateLimitIn } from '@a2a/transport-http/internal'
import { expect, onTestFinished, test } from 'vitest'
import { ReadRate } from '../src/operation/read-rate.ts'
import { openPeer, settableClock } from './harness.ts'

test("records and a job's status share one rate for each key, which starts again after a minute", async () => {
  const { now, advance } = settableClock(Date.now())
  const hub = await openPeer({ now, limits: { readsPerSenderPerMinute: 2 } })
  const { url } = await hub.listen({ port: 0 })
  const client = createClient()
  onTestFinished(() => client.close())
  const [ann, bob] = [generateIdentity(), generateIdentity()]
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
  advance(60_000)
  expect(await ask(ann, '/a2a/records')).toBe('answered')
})

test("a captured request is limited too, but does not use up its sender's rate", () => {
  const rate = new ReadRate(2)
  const isRefused = (nonce) => rate.spend({ name: 'ann' }, nonce, 1e6) !== undefined
  expect(['a', 'a', 'a', 'a', 'b', 'c'].map(isRefused)).toEqual([false, false, false, true, false, true])
})
