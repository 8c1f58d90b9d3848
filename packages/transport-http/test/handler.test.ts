import { maxBodyBytes } from '@a2a/core'
import { generateIdentity } from '@a2a/crypto'
import { expect, test, vi } from 'vitest'
import { createHandler } from '../src/index.ts'
import { isolate, isolated, packet, refuse } from './fixtures.ts'
import { failure, quickClient } from './paired.ts'

const url = 'https://hub.invalid'
const [ours, theirs] = [generateIdentity(), generateIdentity()]
const pairing = { identity: () => ours, audience: theirs.fingerprint }
const handler = createHandler({ receive: isolate, refuse }, { identity: () => theirs })

const shouting = (message) => ({
  ...message,
  headers: Object.fromEntries(
    Object.entries(message.headers).map(([name, text]) => [name.toUpperCase(), text]),
  ),
})

test('a signed exchange needs no port, and a throw is retried', async () => {
  const exchange = vi.fn(handler).mockRejectedValueOnce(new Error('dropped'))
  const onRetry = vi.fn()
  expect(await quickClient({ exchange, onRetry }).send(url, packet, { pairing })).toMatchObject(isolated())
  expect(onRetry).toHaveBeenCalledExactlyOnceWith(expect.objectContaining({ cause: 'dropped' }))
})

test('header names may have any case', async () => {
  const exchange = async (request) => shouting(await handler(shouting(request)))
  expect(await quickClient({ exchange }).send(url, packet, { pairing })).toMatchObject(isolated())
})

test('a request that is delivered to another URL is refused', async () => {
  const exchange = (request) => handler({ ...request, url: request.url.replace('https', 'http') })
  const { reason } = await quickClient({ exchange }).send(url, packet, { pairing })
  expect(reason).toContain('the signature does not match')
})

test.each([
  [{ exchange: () => new Promise(() => {}), timeoutMs: 10 }, 'no complete reply within 0.01 s'],
  [{ exchange: handler, maxReplyBytes: 10 }, 'exceeds 10 bytes'],
])("the client's limits hold: case %#", async (options, cause) => {
  await expect(quickClient(options).send(url, packet)).rejects.toMatchObject(
    failure('transport_failure', cause),
  )
})

test.each([
  [200, { url: '/a2a/message' }],
  [404, { url: `${url}/a2a/message?x` }],
  [405, { method: 'GET' }],
  [403, { headers: { Origin: url } }],
  [413, { body: new Uint8Array(maxBodyBytes + 1), headers: { 'content-length': '2' } }],
])("the server's rules give %i", async (status, changes) => {
  const request = { method: 'POST', url: `${url}/a2a/message`, headers: {}, body: Buffer.from('{}') }
  expect(await handler({ ...request, ...changes })).toMatchObject({
    status,
    headers: { 'content-type': 'application/json' },
  })
})
