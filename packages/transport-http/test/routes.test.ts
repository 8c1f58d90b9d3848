import { maxBodyBytes } from '@a2a/core'
import { describe, expect, test, vi } from 'vitest'
import {
  exchange,
  expectRejection,
  head,
  isolate,
  replies,
  request,
  scriptedPeer,
  serve,
  until,
} from './fixtures.ts'
import { failure, pairedPeers, quickClient } from './paired.ts'

const route = (method, path, handle = async () => ({ value: { method } })) => ({ method, path, handle })
const at = (target, text) => text.replace('POST /a2a/message', target)
const both = [route('GET', '/doc'), route('POST', '/doc')]

describe('serving routes', () => {
  test.each([
    ['GET /doc', head(), 200],
    ['POST /doc', request(), 200],
    ['GET /doc/', head(), 404],
    ['GET /doc?x', head(), 200],
    ['POST /doc', head(), 413],
    ['POST /doc', head(`Content-Length: ${maxBodyBytes + 1}`), 413],
    ['GET /doc', head(`Content-Length: ${maxBodyBytes + 1}`), 413],
    ['GET /doc', head('Transfer-Encoding: chunked'), 413],
    ['GET /doc', head('Origin: https://hub.invalid'), 200],
    ['GET /doc', head('Origin: http://hub.invalid'), 403],
  ])('%s as %j gets %i', async (target, text, status) => {
    const server = await serve(isolate, { routes: both, publicUrl: 'https://hub.invalid/team' })
    expect((await exchange(server, at(target, text))).status).toBe(status)
  })

  test('a 405 lists the methods of its path', async () => {
    const response = await exchange(await serve(isolate, { routes: both }), at('PUT /doc', head()))
    expect(response).toMatchObject({ status: 405, headers: { allow: 'get, post' } })
  })

  test('a route reads headers and sets its own', async () => {
    const headers = { 'content-type': 'application/jwk-set+json', 'Cache-Control': 'no-store' }
    const routes = [route('GET', '/doc', async (asked) => ({ value: [asked.headers['x-name']], headers }))]
    const { url } = await serve(isolate, { routes })
    const response = await fetch(`${url}/doc`, { headers: { 'X-Name': 'a' } })
    expect(await response.json()).toEqual(['a'])
    for (const [name, value] of Object.entries(headers)) expect(response.headers.get(name)).toBe(value)
  })

  test.each([
    ['throws', () => Promise.reject(new Error('secret path'))],
    ['breaks a header line', async () => ({ value: 1, headers: { 'X-A': 'a\r\nX-B: b' } })],
    ['sets the length', async () => ({ value: 1, headers: { 'content-length': '0' } })],
  ])('a route that %s gives a 500', async (_, handle) => {
    const onError = vi.fn()
    const server = await serve(isolate, { routes: [route('GET', '/doc', handle)], onError })
    expectRejection(await exchange(server, at('GET /doc', head())), 500, 'request handler failed')
    expect(onError).toHaveBeenCalledOnce()
  })

  test.each([
    [{ routes: [route('POST', '/a2a/message')] }, 'is served already'],
    [{ routes: [route('GET', 'doc')] }, 'needs a plain path'],
    [{ routes: [route('PUT', '/doc')] }, 'must use GET or POST'],
    [{ publicUrl: 'hub.invalid' }, "the public URL 'hub.invalid' must start with http"],
  ])('%j is refused', async (site, message) => {
    await expect(serve(isolate, site)).rejects.toThrow(message)
  })
})

describe('call', () => {
  test('posts the value as it is, and names the caller to the route', async () => {
    const { url, pairing, handle, keys } = await pairedPeers()
    const value = { nonce: 'kept', after: 3 }
    expect(await quickClient().call(url, '/echo', value, { pairing })).toEqual({ echo: value })
    expect(handle.mock.lastCall[0].caller.keys).toBe(keys.client.text)
  })

  test.each(['invalid_invite', 'bad_request'])('a refusal as %s is thrown after a retry', async (code) => {
    const { url, pairing, handle } = await pairedPeers()
    handle
      .mockResolvedValueOnce({ refusal: { code: 'overloaded' } })
      .mockResolvedValueOnce({ refusal: { code, detail: 'it was\x1b\nused' } })
    await expect(quickClient().call(url, '/echo', {}, { pairing })).rejects.toMatchObject({
      code: 'refused',
      message: `${code}: it was used`,
    })
  })

  test.each([200, 413])('an unsigned rejection on %i is no refusal', async (status) => {
    const { pairing } = await pairedPeers()
    const { url } = await scriptedPeer(replies(status, { packet_ref: 'a', status: 'rejected', reason: 'no' }))
    await expect(quickClient().call(url, '/echo', {}, { pairing })).rejects.toMatchObject(
      failure('protocol_violation', 'unsigned'),
    )
  })

  test('an oversized reply is refused although it is signed', async () => {
    const { url, pairing } = await pairedPeers()
    const call = quickClient({ maxReplyBytes: 100 }).call(url, '/echo', { a: 'a'.repeat(100) }, { pairing })
    await expect(call).rejects.toMatchObject(failure('transport_failure', 'exceeds 100 bytes.* 1 attempt$'))
  })

  test.each([
    [500_000, {}, 'exceeds 4194304 bytes'],
    [1, { timeoutMs: 200 }, 'no complete reply within 0.2 s'],
  ])('an endless reply in pieces of %i bytes is cut off', async (length, limits, cause) => {
    const { pairing } = await pairedPeers()
    let endless = 0
    const { url } = await scriptedPeer((response) => {
      const timer = setInterval(() => response.write(' '.repeat(length)), 2)
      endless++
      response.on('close', () => {
        clearInterval(timer)
        endless--
      })
    })
    await expect(quickClient(limits).call(url, '/echo', {}, { pairing, attempts: 1 })).rejects.toMatchObject(
      failure('transport_failure', cause),
    )
    await until(() => endless === 0)
  })

  test.each([
    ['invalid_url', '/a/../echo', {}, {}],
    ['invalid_url', '/echo?x', {}, {}],
    ['invalid_message', '/echo', { a: 'a'.repeat(maxBodyBytes) }, {}],
    ['invalid_option', '/echo', {}, { attempts: Number.NaN }],
    ['invalid_option', '/echo', {}, { pairing: undefined }],
  ])('%s sends nothing to %s', async (code, path, value, options) => {
    const { url, pairing, handle } = await pairedPeers()
    await expect(quickClient().call(url, path, value, { pairing, ...options })).rejects.toMatchObject({
      code,
    })
    expect(handle).not.toHaveBeenCalled()
  })
})

describe('get', () => {
  test('fetches a document', async () => {
    const { url } = await pairedPeers({ routes: both })
    expect(await quickClient().get(url, '/doc')).toEqual({ method: 'GET' })
  })

  test.each([
    ['/missing', {}, 'unexpected HTTP 404'],
    ['/doc', { value: [] }, 'not a JSON object'],
    ['/doc', { refusal: { code: 'bad_request' } }, 'unexpected HTTP 400'],
    ['/doc', { value: { a: 'a'.repeat(1000) } }, 'exceeds 1000 bytes'],
  ])('%s is no document: case %#', async (path, reply, cause) => {
    const { url } = await serve(isolate, { routes: [route('GET', '/doc', async () => reply)] })
    await expect(quickClient({ maxReplyBytes: 1000 }).get(url, path)).rejects.toThrow(cause)
  })
})
