import { setTimeout as delay, setImmediate as nextTurn } from 'node:timers/promises'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import {
  dial,
  exchange,
  expectRejection,
  head,
  heldReceiver,
  isolate,
  isolated,
  request,
  serve,
  until,
} from './fixtures.ts'

function drip(socket, text) {
  const timer = setInterval(() => socket.writable && socket.write(text), 5)
  onTestFinished(() => clearInterval(timer))
}

const unfinishedHead = 'POST /a2a/message HTTP/1.1\r\nX: '

describe('time limits', () => {
  test.each([
    ['an idle connection', '', ''],
    ['slow headers', unfinishedHead, 'a'],
    ['a slow body', head('Content-Length: 1000000'), ' '],
  ])('%s gets a 408', async (_, start, drop) => {
    const client = await dial(await serve(isolate, { limits: { requestTimeoutMs: 50 } }))
    client.socket.write(start)
    drip(client.socket, drop)
    expectRejection(await client.next(), 408, 'request_timeout: no complete request within 0.05 s')
    expect(await client.rest()).toBe('')
  })

  test.each([
    ['slow headers', unfinishedHead, 'a'],
    ['endless blank lines', '', '\r\n'],
  ])('%s after a first request get a 408', async (_, start, drop) => {
    const client = await dial(await serve(isolate, { limits: { requestTimeoutMs: 250 } }))
    client.socket.write(request())
    expect((await client.next()).status).toBe(200)
    client.socket.write(start)
    drip(client.socket, drop)
    expectRejection(await client.next(), 408, 'request_timeout')
  })

  test('time that the receiver takes does not count', async () => {
    const slow = (incoming) => delay(400).then(() => isolate(incoming))
    const server = await serve(slow, { limits: { requestTimeoutMs: 250, keepAliveMs: 20 } })
    expect((await exchange(server, request())).status).toBe(200)
  })

  test('a request that arrives whole while the process stands still is answered', async () => {
    const client = await dial(await serve(isolate, { limits: { requestTimeoutMs: 500 } }))
    await delay(20)
    // From here, timers run before the sockets are next read.
    await nextTurn()
    client.socket.write(request())
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 600)
    expect((await client.next()).status).toBe(200)
  })

  test('a connection serves one request after another', async () => {
    const client = await dial(await serve(isolate, { limits: { maxPipelinedRequests: 1 } }))
    for (let count = 0; count < 3; count++) {
      client.socket.write(request())
      expect(await client.next()).toMatchObject({ status: 200, headers: { 'keep-alive': 'timeout=5' } })
    }
  })

  test('a kept connection is closed without a word, which a client would take for its next reply', async () => {
    const client = await dial(await serve(isolate, { limits: { keepAliveMs: 30 } }))
    client.socket.write(request())
    await client.next()
    expect(await client.rest()).toBe('')
  })

  test('a refused client that keeps sending is cut off', async () => {
    const client = await dial(await serve(isolate, { limits: { drainMs: 100 } }), { allowHalfOpen: true })
    client.socket.write(head('Content-Length: 99999999'))
    expect((await client.next()).status).toBe(413)
    drip(client.socket, ' ')
    expect(await client.rest()).toBe('')
  })
})

describe('open connections', () => {
  test('when full, the one that has waited longest makes room, and none that is being answered', async () => {
    const receiver = heldReceiver()
    const server = await serve(receiver.receive, { limits: { maxConnections: 3 } })
    const answered = await dial(server)
    answered.socket.write(request())
    await receiver.holds(1)
    const [older, newer, newest] = [await dial(server), await dial(server), await dial(server)]
    expect(await older.rest()).toBe('')
    newer.socket.write(request())
    newest.socket.write(request())
    await receiver.holds(3)
    receiver.release()
    for (const client of [answered, newer, newest]) expect((await client.next()).status).toBe(200)
  })

  test('a burst of idlers is held to the limit and locks nobody out', async () => {
    const server = await serve(isolate, { limits: { maxConnections: 64, requestTimeoutMs: 60_000 } })
    const idlers = []
    for (let burst = 0; burst < 4; burst++) {
      idlers.push(...(await Promise.all(Array.from({ length: 32 }, () => dial(server)))))
    }
    expect((await exchange(server, request())).status).toBe(200)
    await expect.poll(() => idlers.filter(({ socket }) => !socket.closed).length).toBe(63)
  })

  test('when all are being answered, a newcomer is told to come back', async () => {
    const receiver = heldReceiver()
    const server = await serve(receiver.receive, { limits: { maxConnections: 1 } })
    const first = exchange(server, request())
    await receiver.holds(1)
    const second = await exchange(server, request())
    receiver.release()
    expectRejection(second, 503, 'overloaded: all 1 connections are in use')
    expect(second.headers['retry-after']).toBe('1')
    expect((await first).status).toBe(200)
  })

  test('a client that closes its half still gets the reply', async () => {
    const client = await dial(await serve((incoming) => delay(20).then(() => isolate(incoming))))
    client.socket.end(request())
    expect((await client.next()).status).toBe(200)
    expect(await client.rest()).toBe('')
  })

  test.each([
    ['one too many', request(), 503, 'more than 2 pipelined requests'],
    ['garbage', 'garbage\r\n', 400, 'malformed HTTP'],
  ])('pipelined requests are answered in order before %s is refused', async (_, last, status, reason) => {
    const receiver = heldReceiver()
    const client = await dial(await serve(receiver.receive, { limits: { maxPipelinedRequests: 2 } }))
    client.socket.write(request('{"id":"a"}') + request('{"id":"b"}') + last)
    await receiver.holds(2)
    receiver.release()
    expect((await client.next()).text).toContain('"packet_ref":"a"')
    expect((await client.next()).text).toContain('"packet_ref":"b"')
    expectRejection(await client.next(), status, reason)
  })
})

describe('close', () => {
  test('ends waiting connections, and answers the request in flight', async () => {
    const receiver = heldReceiver()
    const server = await serve(receiver.receive, { limits: { requestTimeoutMs: 600_000 } })
    const [idle, halfSent, inFlight] = [await dial(server), await dial(server), await dial(server)]
    halfSent.socket.write(request().slice(0, -1))
    inFlight.socket.write(request())
    await receiver.holds(1)

    const closed = server.close()
    expect(server.close()).toBe(closed)
    expect([await idle.rest(), await halfSent.rest()]).toEqual(['', ''])
    await expect(dial(server)).rejects.toMatchObject({ code: 'ECONNREFUSED' })
    receiver.release()
    expect(await inFlight.next()).toMatchObject({ status: 200, headers: { connection: 'close' } })
    await closed
  })

  test('waits for a receiver whose client has gone', async () => {
    const receiver = heldReceiver()
    const server = await serve(receiver.receive)
    const client = await dial(server)
    client.socket.write(request())
    await receiver.holds(1)
    client.socket.resetAndDestroy()

    const onClosed = vi.fn()
    const closed = server.close().then(onClosed)
    await delay(50)
    expect(onClosed).not.toHaveBeenCalled()
    receiver.release()
    await closed
  })

  test('is not held up by a client that never reads its reply', async () => {
    const receive = vi.fn(async () => ({ message: isolated('a'.repeat(16_000_000)) }))
    const server = await serve(receive, { limits: { drainMs: 30, keepAliveMs: 600_000 } })
    const client = await dial(server)
    client.socket.pause().write(request())
    await until(() => receive.mock.calls.length > 0)
    await expect(server.close()).resolves.toBeUndefined()
  })
})
