import { once } from 'node:events'
import { expect, test } from 'vitest'
import { drain, PROFILE, receiver } from './support.ts'

const POST = 'POST /a2a/message'
const BODY = JSON.stringify(PROFILE)
const LENGTH = `Content-Length: ${BODY.length}`
const head = (start, ...fields) => [`${start} HTTP/1.1`, 'Host: h', ...fields, '', ''].join('\r\n')
const statuses = (text) => [...text.matchAll(/HTTP\/1\.1 (\d+)/g)].map(([, status]) => Number(status))

test.each([
  ['STRICT-HTTP-1: ahead of the path', head('GET /', 'Origin: http://h'), 403, 'forbidden_origin'],
  ['STRICT-HTTP-1: behind many headers', head(POST, ...Array(2500).fill('a:'), 'Origin:'), 403, 'forbidden'],
  ['HTTP-2: a query', head(`${POST}?`, LENGTH), 404, ''],
  ['HTTP-2: CONNECT', head('CONNECT h:1'), 404, ''],
  ['STRICT-HTTP-2', head('GET /a2a/message'), 405, 'Allow: POST'],
  ['STRICT-HTTP-2: HEAD', head('HEAD /a2a/message'), 405, 'Allow: POST'],
  ['HTTP-4: no length', head(POST), 413, 'payload_too_large'],
  ['HTTP-4: a sign', head(POST, 'Content-Length: +2'), 413, 'payload_too_large'],
  [
    'HTTP-5, HTTP-10',
    head(POST, 'Content-Length: 1048577', 'Expect: 100-continue'),
    413,
    'payload_too_large',
  ],
  ['HTTP-5: past 64 bits', head(POST, `Content-Length: ${'9'.repeat(30)}`), 413, 'payload_too_large'],
  ['STRICT-HTTP-3: two lengths', head(POST, LENGTH, LENGTH), 413, 'payload_too_large'],
  ['STRICT-HTTP-3: chunks', head(POST, 'Transfer-Encoding: chunked'), 413, 'payload_too_large'],
  ['STRICT-HTTP-3: another coding', head(POST, 'Transfer-Encoding: gzip'), 413, 'payload_too_large'],
  ['STRICT-HTTP-3: both', head(POST, LENGTH, 'Transfer-Encoding: chunked'), 413, 'payload_too_large'],
  ['STRICT-HTTP-4: no HTTP', 'hello\r\n\r\n', 400, 'bad_request'],
  ['STRICT-HTTP-4: a long head', head(POST, `Pad: ${'x'.repeat(17_000)}`), 400, 'bad_request'],
])('%s', async (_name, request, status, text) => {
  const { raw } = await receiver()
  const reply = await raw(request)
  expect(statuses(reply)).toEqual([status])
  expect(reply).toContain(text)
})

test("STRICT-HTTP-1, STRICT-HTTP-7: the receiver's own origin passes, with any Content-Type", async () => {
  const { raw, url } = await receiver()
  const request = head(POST, LENGTH, `Origin: ${url}`, 'Content-Type: image/png', 'Connection: close') + BODY
  expect(await raw(request)).toMatch(/application\/json.*\{"ack":true,"type":"profile_ack"\}$/s)
})

test('HTTP-5: exactly 1 MiB passes, and a client that uploads more still gets its answer', async () => {
  const { verdict } = await receiver()
  expect(await verdict(BODY.padEnd(2 ** 20))).toBe('200 profile_ack')
  expect(await verdict(BODY.padEnd(2 ** 22))).toBe('413 payload_too_large unknown')
})

test('HTTP-1: pipelined requests are answered in order, up to the first that closes the connection', async () => {
  const { raw } = await receiver()
  const good = head(POST, LENGTH) + BODY
  expect(statuses(await raw(good + good + head(POST) + good))).toEqual([200, 200, 413])
  expect(statuses(await raw(`${good}hello\r\n\r\n`))).toEqual([200, 400])
})

test('STRICT-HTTP-5: a request that stalls', async () => {
  const { raw } = await receiver({ limits: { readTimeoutMs: 300 } })
  const replies = await Promise.all([raw('POST /a2a'), raw(`${head(POST, LENGTH)}{`)])
  for (const reply of replies) expect(reply).toMatch(/^HTTP\/1.1 408.*"request_timeout"/s)
})

test('STRICT-HTTP-6: silent connections give way when all places are taken', async () => {
  const { open, verdict } = await receiver({ limits: { connections: 2 } })
  const oldest = open()
  await once(oldest, 'connect')
  await once(open(), 'connect')
  expect(await verdict(PROFILE)).toBe('200 profile_ack')
  expect(await drain(oldest)).toMatch(/^HTTP\/1.1 503.*Retry-After: 1.*overloaded/s)
})

test('STRICT-HTTP-6: a connection in use outlasts a younger one that has waited longer', async () => {
  const { open, verdict } = await receiver({ limits: { connections: 2 } })
  const ask = async (socket) => {
    socket.write(head(POST, LENGTH) + BODY)
    return statuses((await once(socket, 'data'))[0])
  }
  const [busy, idle] = [open(), open()]
  for (const socket of [busy, idle, busy]) expect(await ask(socket)).toEqual([200])
  const lastWords = drain(idle)
  expect(await verdict(PROFILE)).toBe('200 profile_ack')
  expect(await ask(busy)).toEqual([200])
  expect(statuses(await lastWords)).toEqual([503])
})
