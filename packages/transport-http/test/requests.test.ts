import { canonicalJson, ExactNumber, maxBodyBytes } from '@a2a/core'
import { signMessage } from '@a2a/crypto'
import { describe, expect, test, vi } from 'vitest'
import { listen } from '../src/index.ts'
import {
  dial,
  exchange,
  expectRejection,
  head,
  isolate,
  isolated,
  key,
  packet,
  refuse,
  request,
  serve,
} from './fixtures.ts'

describe('answers', () => {
  test('the canonical form of the reply is sent, with its length in bytes', async () => {
    const metrics = { rate: new ExactNumber('1.0') }
    const message = signMessage({ ...isolated(), effect_summary: { note: 'größer 🙂', metrics } }, key)
    const response = await exchange(await serve(async () => ({ message })), request())
    expect(response).toMatchObject({ status: 200, text: canonicalJson(message) })
  })

  test.each([
    ['invalid_json', 400],
    ['rate_limited', 429],
    ['overloaded', 503],
    ['bad_signature', 200],
    ['content_policy', 200],
  ])('%s is HTTP %i', async (code, status) => {
    const response = await exchange(await serve(async () => refuse({ code })), request())
    expect(response.status).toBe(status)
    expect(response.headers['retry-after']).toBeUndefined()
  })

  test('Retry-After is rounded up to whole seconds', async () => {
    const server = await serve(async () => refuse({ code: 'rate_limited', retryAfterSeconds: 2.1 }))
    expect((await exchange(server, request())).headers['retry-after']).toBe('3')
  })

  test.each([
    ['throws', () => Promise.reject(new Error('secret path'))],
    ['returns what cannot be written', async () => ({ message: isolated('\ud800') })],
  ])("a receiver that %s gives a 500 with the request's ref", async (_, receive) => {
    const onError = vi.fn()
    const response = await exchange(await serve(receive, { onError }), request())
    expect(expectRejection(response, 500, 'internal_error')).toMatchObject({
      packet_ref: packet.id,
      reason: 'internal_error: message handler failed',
    })
    expect(onError).toHaveBeenCalledExactlyOnceWith(expect.any(Error))
  })

  test('a reply leaves even if refuse and onError throw too', async () => {
    const fail = () => {
      throw new Error('broken')
    }
    const server = await listen({ receive: fail, refuse: fail }, { port: 0, onError: fail })
    const response = await exchange(server, request('not json'))
    await server.close()
    expect(response.status).toBe(500)
    expect(JSON.parse(response.text)).toMatchObject({ packet_ref: 'unknown', status: 'rejected' })
  })
})

describe('routes', () => {
  test.each(['/', '/a2a/message/', '/a2a/message?x=1'])('%s is not found', async (path) => {
    const response = await exchange(await serve(), request().replace('/a2a/message', path))
    expect(response.status).toBe(404)
    expect(JSON.parse(response.text).error).toContain('/a2a/message')
  })

  test.each(['GET', 'PUT', 'OPTIONS'])('%s is not allowed', async (method) => {
    const response = await exchange(await serve(), head().replace('POST', method))
    expect(response).toMatchObject({ status: 405, headers: { allow: 'post' } })
    expect(JSON.parse(response.text).error).toContain('POST')
  })

  test('the answer to HEAD has no body', async () => {
    const client = await dial(await serve())
    client.socket.write(head().replace('POST', 'HEAD'))
    expect(await client.rest()).toMatch(/^HTTP\/1.1 405 .*\r\n\r\n$/s)
  })

  test('only its own origin passes, even when Host agrees with another', async () => {
    const server = await serve()
    for (const origin of ['http://peer', 'null', '', `${server.url}0`]) {
      expectRejection(await exchange(server, request('{}', `Origin: ${origin}`)), 403, 'forbidden_origin')
    }
    expect((await exchange(server, request('{}', `Origin: ${server.url}`))).status).toBe(200)
  })
})

describe('length', () => {
  const invalid = 'payload_too_large: missing or invalid Content-Length'
  const tooLarge = 'payload_too_large: request body exceeds 1048576 bytes'

  test.each([
    [['Content-Length: 1048577'], tooLarge],
    [['Content-Length: 52428800'], tooLarge],
    [['Content-Length: 1048577', 'Expect: 100-continue'], tooLarge],
    [[], invalid],
    ...['abc', '-1', '+1', '1.5', '1 1', '', '9'.repeat(30)].map((n) => [[`Content-Length: ${n}`], invalid]),
    [['Content-Length: 1', 'Content-Length: 2'], invalid],
    [['Transfer-Encoding: chunked'], invalid],
    [['Transfer-Encoding: chunked', 'Content-Length: 2'], invalid],
    [['Content-Length: 2', 'Transfer-Encoding: chunked'], invalid],
  ])('%j is refused from the head alone', async (headers, reason) => {
    const client = await dial(await serve())
    client.socket.write(head(...headers))
    expect(expectRejection(await client.next(), 413, reason).packet_ref).toBe('unknown')
    expect(await client.rest()).toBe('')
  })

  test.each([0, 1, maxBodyBytes])('a body of %i bytes reaches the receiver whole', async (length) => {
    const receive = vi.fn(async () => ({ message: isolated() }))
    const body = Buffer.alloc(length, 'abcdefg')
    expect((await exchange(await serve(receive), request(body.toString()))).status).toBe(200)
    expect(body.equals(receive.mock.calls[0][0].body)).toBe(true)
  })

  test.each([
    [head('Content-Length: 16000000'), 413],
    [head('Content-Length: abc'), 413],
    [head(), 413],
    [`${head('Transfer-Encoding: chunked')}f42400\r\n`, 413],
    [head('Content-Length: 16000000').replace('message', 'other'), 404],
  ])('a client that uploads everything before it reads %j gets its %i', async (start, status) => {
    const client = await dial(await serve(isolate, { limits: { drainMs: 20_000 } }))
    client.socket.pause()
    const upload = Buffer.concat([Buffer.from(start), Buffer.alloc(16_000_000, ' ')])
    await new Promise((resolve) => client.socket.write(upload, resolve))
    client.socket.resume()
    expect((await client.next()).status).toBe(status)
    expect(await client.rest()).toBe('')
    expect(client.errors).toEqual([])
  })

  test('Expect: 100-continue gets its go-ahead', async () => {
    const client = await dial(await serve())
    client.socket.write(head('Content-Length: 2', 'Expect: 100-continue'))
    expect((await client.next()).status).toBe(100)
    client.socket.write('{}')
    expect((await client.next()).status).toBe(200)
  })
})

describe('unusual HTTP', () => {
  test.each([
    ['not HTTP', 'hello there\r\n\r\n', 'malformed HTTP: Invalid method'],
    ['a NUL in a header', head('X: a\0b'), 'malformed HTTP: Invalid header'],
    ['long headers', head(`X: ${'a'.repeat(17_000)}`), 'request headers exceed 16384 bytes'],
  ])('%s gets a rejection that names the cause', async (_, text, reason) => {
    expectRejection(await exchange(await serve(), text), 400, `bad_request: ${reason}`)
  })

  test.each([
    ['headers under the limit', request('{}', `X: ${'a'.repeat(16_000)}`)],
    ['no Host', request().replace('Host: peer\r\n', '')],
    ['HTTP/1.0', request().replace('HTTP/1.1', 'HTTP/1.0')],
    ['an unknown expectation', request('{}', 'Expect: nothing')],
    ['an offer to upgrade', request('{}', 'Connection: Upgrade', 'Upgrade: h2c')],
  ])('a request with %s is served', async (_, text) => {
    expect((await exchange(await serve(), text)).status).toBe(200)
  })

  test('a body that is cut short never reaches the receiver', async () => {
    const receive = vi.fn(isolate)
    const client = await dial(await serve(receive))
    client.socket.end(request().slice(0, -1))
    expectRejection(await client.next(), 400, 'ended before the request was complete')
    expect(receive).not.toHaveBeenCalled()
  })

  test('nothing that follows a refused request is served', async () => {
    const receive = vi.fn(isolate)
    const client = await dial(await serve(receive))
    client.socket.write(head() + request())
    expect((await client.next()).status).toBe(413)
    expect(await client.rest()).toBe('')
    expect(receive).not.toHaveBeenCalled()
  })
})
