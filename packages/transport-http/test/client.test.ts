import { canonicalJson, maxBodyBytes } from '@a2a/core'
import { verifyMessage } from '@a2a/crypto'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { createClient } from '../src/index.ts'
import { messageUrl } from '../src/urls.ts'
import { dial, isolated, key, packet, replies, scriptedPeer, serve, until } from './fixtures.ts'

const startMs = Date.UTC(2031, 0, 5, 12)
const ok = replies(200, isolated())

/** A client whose waits only move its clock. */
function testClient(options = {}) {
  const waits = []
  const client = createClient({
    now: () => waits.reduce((sum, ms) => sum + ms, startMs),
    random: () => 1,
    sleep: async (ms) => void waits.push(ms),
    ...options,
  })
  onTestFinished(() => client.close())
  return { ...client, waits }
}

const failure = (code, text) => ({ name: 'A2AError', code, message: expect.stringMatching(text) })

describe('sending', () => {
  test('a signed exchange with our own server', async () => {
    const { url } = await serve()
    expect(await testClient().send(url, packet, { signKey: key })).toMatchObject(isolated())
  })

  test('the body is canonical, has a length, and keeps no old stamp or signature', async () => {
    const peer = await scriptedPeer(ok)
    const old = { ...packet, content: { fix: 'größer' }, nonce: 'old', timestamp: 'then', signature: 1 }
    await testClient().send(`${peer.url}/base//`, old)
    const [{ path, headers, text, message }] = peer.requests
    expect(path).toBe('/base/a2a/message')
    expect(headers['content-length']).toBe(String(Buffer.byteLength(text)))
    expect(text).toBe(canonicalJson(message))
    const nonce = expect.stringMatching(/^nonce-/)
    expect(message).toEqual({ ...packet, content: old.content, nonce, timestamp: startMs / 1000 })
  })

  const circular = { ...packet, content: {} }
  circular.content.self = circular
  const deep = JSON.parse('['.repeat(63) + ']'.repeat(63))

  test.each([
    ['unsupported_version', { ...packet, version: '0.5' }],
    ['hard-gate', { packet_ref: 'pkt-1', status: 'absorbed' }],
    ['schema_invalid: type', { ...packet, type: 'rumour' }],
    ['lone surrogate', { ...packet, id: '\ud800' }],
    ['circular', circular],
    ['nesting deeper', { ...packet, content: { deep } }],
    ['JSON object', null],
  ])('nothing is sent on: %s', async (fault, message) => {
    const peer = await scriptedPeer(ok)
    await expect(testClient().send(peer.url, message)).rejects.toMatchObject(
      failure('invalid_message', `^local message invalid: .*${fault}`),
    )
    expect(peer.requests).toEqual([])
  })

  test('the size limit counts the body as it is sent', async () => {
    const peer = await scriptedPeer(ok)
    const send = (length) => testClient().send(peer.url, { ...packet, content: { pad: 'a'.repeat(length) } })
    await send(0)
    const room = maxBodyBytes - peer.requests[0].text.length
    expect(await send(room)).toEqual(isolated())
    await expect(send(room + 1)).rejects.toMatchObject(failure('invalid_message', '1048577 bytes'))
  })

  test.each([
    ['peer.invalid:8002', 'must start with http'],
    ['ftp://peer.invalid', 'must start with http'],
    ['http://peer.invalid:99999', 'no valid host and port'],
    ['http://me:secret@peer.invalid', 'password'],
    ['http://peer.invalid/?secret', 'query'],
    ['http://peer.invalid/#', 'fragment'],
  ])('the URL %s is refused, and no secret is quoted', (url, fault) => {
    expect(() => messageUrl(url)).toThrow(
      expect.objectContaining(failure('invalid_url', `^(?!.*secret).*${fault}`)),
    )
  })
})

describe('retries', () => {
  const busy = { packet_ref: 'unknown', status: 'rejected', reason: 'overloaded:\ntry later' }

  test.each([
    ...[408, 429, 500, 503].map((status) => [status, replies(status, busy)]),
    ['a proxy page', replies(502, '<html>')],
    ['a reset', (response) => response.socket.resetAndDestroy()],
    ['half a reply', (response) => response.write('{', () => response.destroy())],
  ])('%s is retried', async (_, step) => {
    const peer = await scriptedPeer(step, ok)
    expect(await testClient().send(peer.url, packet)).toEqual(isolated())
    expect(peer.requests).toHaveLength(2)
  })

  test.each([200, 400, 413])('a rejection on %i is returned, not retried', async (status) => {
    const peer = await scriptedPeer(replies(status, busy), ok)
    expect(await testClient().send(peer.url, packet)).toEqual(busy)
  })

  test.each([
    [404, '<html>'],
    [200, { packet_ref: packet.id, status: 'absorbed' }],
  ])('a violation on %i is thrown, not retried', async (status, body) => {
    const peer = await scriptedPeer(replies(status, body), ok)
    await expect(testClient().send(peer.url, packet)).rejects.toMatchObject(
      failure('protocol_violation', '^peer reply violates the protocol: '),
    )
  })

  test('each attempt is stamped and signed anew, and the waits double up to their cap', async () => {
    const peer = await scriptedPeer(replies(503, busy))
    const onRetry = vi.fn()
    const client = testClient({ retry: { baseDelayMs: 1000, maxDelayMs: 3000 }, onRetry })
    const url = `${peer.url}/a2a/message`
    const cause = 'HTTP 503 (overloaded: try later)'
    await expect(client.send(peer.url, packet, { signKey: key })).rejects.toMatchObject({
      code: 'transport_failure',
      message: `transport failure: ${url}: ${cause}; gave up after 4 attempts`,
    })
    const messages = peer.requests.map(({ message }) => message)
    expect(messages.map(({ timestamp }) => timestamp - startMs / 1000)).toEqual([0, 1, 3, 6])
    expect(new Set(messages.map(({ nonce }) => nonce)).size).toBe(4)
    expect(messages.every((message) => verifyMessage(message, key))).toBe(true)
    expect(onRetry).toHaveBeenLastCalledWith({ url, attempt: 3, cause, delayMs: 3000 })
  })

  test('a refused connection fails after short, jittered waits', async () => {
    const peer = await scriptedPeer(ok)
    // A connection that stays open keeps the port from going to another test.
    const holder = await dial(peer)
    holder.socket.write('P')
    await until(() => new Promise((resolve) => peer.server.getConnections((_, count) => resolve(count))))
    peer.server.close()
    const client = testClient({ random: () => 0 })
    await expect(client.send(peer.url, packet)).rejects.toMatchObject(
      failure('transport_failure', 'connection refused; gave up after 4 attempts$'),
    )
    expect(client.waits).toEqual([125, 250, 500])
  })

  test.each([
    ['30', 30_000],
    ['Sun, 05 Jan 2031 12:00:07 GMT', 7000],
    ['Sunday, 05-Jan-31 12:00:07 GMT', 7000],
    ['Sun Jan  5 12:00:07 2031', 7000],
    ['Sun, 05 Jan 2031 11:00:00 GMT', 0],
    ['-5', 0],
    ['in 2099', 0],
  ])('Retry-After: %s adds %i ms to the wait', async (header, askedMs) => {
    const peer = await scriptedPeer(replies(429, busy, { 'retry-after': header }), ok)
    const client = testClient()
    await client.send(peer.url, packet)
    expect(client.waits).toEqual([askedMs + 250])
  })

  test('a Retry-After over the cap ends the attempts at once', async () => {
    const peer = await scriptedPeer(replies(429, busy, { 'retry-after': '31' }), ok)
    await expect(testClient().send(peer.url, packet)).rejects.toThrow(
      /asks us to wait 31 s, and we wait at most 30 s; gave up after 1 attempt$/,
    )
  })

  test.each([302, 307])('a %i redirect is neither followed nor retried', async (status) => {
    const peer = await scriptedPeer(replies(status, '', { location: '/elsewhere' }), ok)
    await expect(testClient().send(peer.url, packet)).rejects.toMatchObject(
      failure('transport_failure', 'redirect.* to /elsewhere; gave up after 1 attempt$'),
    )
    expect(peer.requests).toHaveLength(1)
  })
})

describe('bounds', () => {
  const endless = (chunk) => (response) => {
    const timer = setInterval(() => response.write(chunk), 2)
    response.on('close', () => clearInterval(timer))
  }

  test('a reply may be as long as the limit and no longer', async () => {
    const { url } = await scriptedPeer(ok)
    const maxReplyBytes = JSON.stringify(isolated()).length
    expect(await testClient({ maxReplyBytes }).send(url, packet)).toEqual(isolated())
    await expect(testClient({ maxReplyBytes: maxReplyBytes - 1 }).send(url, packet)).rejects.toThrow(
      'exceeds',
    )
  })

  test('an endless reply is cut off, and its connection closed', async () => {
    const closed = vi.fn()
    const { url } = await scriptedPeer((response) =>
      endless(' '.repeat(500_000))(response.on('close', closed)),
    )
    await expect(testClient().send(url, packet)).rejects.toThrow(
      'exceeds 4194304 bytes; gave up after 1 attempt',
    )
    await until(() => closed.mock.calls.length > 0)
  })

  test.each([
    ['silence', () => {}],
    ['a dripping reply', endless(' ')],
  ])('%s times out and is retried', async (_, step) => {
    const { url } = await scriptedPeer(step)
    await expect(testClient({ timeoutMs: 50, retry: { attempts: 2 } }).send(url, packet)).rejects.toThrow(
      'no complete reply within 0.05 s; gave up after 2 attempts',
    )
  })

  test('a signal cancels a request', async () => {
    const controller = new AbortController()
    const reason = new Error('enough')
    const { url } = await scriptedPeer(() => controller.abort(reason))
    await expect(testClient().send(url, packet, { signal: controller.signal })).rejects.toBe(reason)
  })

  test('closing ends a wait, and refuses later sends', async () => {
    const { url } = await scriptedPeer(replies(503, '', { 'retry-after': '600' }))
    const client = createClient({
      retry: { maxRetryAfterMs: 600_000 },
      onRetry: () => setImmediate(client.close),
    })
    await expect(client.send(url, packet)).rejects.toMatchObject({ code: 'client_closed' })
    await expect(client.send(url, packet)).rejects.toMatchObject({ code: 'client_closed' })
  })
})
