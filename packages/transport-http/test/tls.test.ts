import { spawnSync } from 'node:child_process'
import { generateKeyPairSync } from 'node:crypto'
import { once } from 'node:events'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Duplex } from 'node:stream'
import { connect } from 'node:tls'
import { beforeEach, expect, test, vi } from 'vitest'
import {
  dial,
  expectRejection,
  head,
  heldReceiver,
  isolate,
  isolated,
  packet,
  request,
  serve,
} from './fixtures.ts'
import { failure, pairedPeers, quickClient } from './paired.ts'

function makeCertificate(name) {
  const folder = mkdtempSync(join(tmpdir(), 'a2a-tls-'))
  const command = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=test'
  const files = ['-keyout', 'key', '-out', 'cert', '-addext', `subjectAltName=${name}`]
  try {
    const { error, status, stderr } = spawnSync('openssl', [...command.split(' '), ...files], { cwd: folder })
    if (error?.code === 'ENOENT') return undefined
    if (status !== 0) throw new Error(`openssl failed: ${error ?? stderr}`)
    return { cert: readFileSync(join(folder, 'cert')), key: readFileSync(join(folder, 'key')) }
  } finally {
    rmSync(folder, { recursive: true })
  }
}

const tls = makeCertificate('IP:127.0.0.1')
const otherName = makeCertificate('DNS:other.invalid')
beforeEach(({ skip }) => skip(tls === undefined, 'openssl is not installed, so there is no certificate'))

async function dialTls(server) {
  const client = await dial(server, { ca: tls.cert }, connect)
  await once(client.socket, 'secureConnect')
  return client
}

test('a paired exchange over HTTPS', async () => {
  const { url, server, pairing } = await pairedPeers({ tls })
  expect(url).toBe(`https://127.0.0.1:${server.port}`)
  const client = quickClient({ ca: tls.cert })
  expect(await client.send(url, packet, { pairing })).toMatchObject(isolated())
  const value = { a: 'a'.repeat(1_000_000) }
  expect(await client.call(url, '/echo', value, { pairing })).toEqual({ echo: value })
})

test.each([
  ['an unknown issuer', () => [tls, undefined], 'self.signed.*NODE_EXTRA_CA_CERTS'],
  ['another name', () => [otherName, otherName.cert], 'does not match'],
])('a certificate with %s is not retried', async (_, setUp, cause) => {
  const [served, ca] = setUp()
  const receive = vi.fn(isolate)
  const { url } = await serve(receive, { tls: served })
  await expect(quickClient({ ca }).send(url, packet)).rejects.toMatchObject(
    failure('transport_failure', `TLS certificate is not trusted: .*${cause}.*after 1 attempt$`),
  )
  expect(receive).not.toHaveBeenCalled()
})

const edKey = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' })

test.each([
  ['certificate is not readable', () => ({ cert: '' })],
  ['key is not readable', () => ({ key: 'junk' })],
  ['key does not belong', () => ({ key: otherName.key })],
  ['key does not belong', () => ({ key: edKey })],
])('one line says that the %s', async (cause, changes) => {
  await expect(serve(isolate, { tls: { ...tls, ...changes() } })).rejects.toMatchObject(
    failure('listen_failed', `^cannot listen on 127.0.0.1 port 0: the TLS ${cause}.*$`),
  )
})

test.each([
  ['never starts', ''],
  ['stalls', '\x16\x03\x01\x02\x00\x01'],
  ['is plain HTTP', request()],
])('a handshake that %s ends in a closed connection', async (_, bytes) => {
  const client = await dial(await serve(isolate, { tls, limits: { requestTimeoutMs: 50, drainMs: 50 } }))
  client.socket.write(bytes, 'latin1')
  expect(await client.rest()).not.toContain('HTTP')
})

test('stalled handshakes count as connections, lock nobody out and do not hold up close', async () => {
  const server = await serve(isolate, { tls, limits: { maxConnections: 4, requestTimeoutMs: 600_000 } })
  const stalled = await Promise.all(Array.from({ length: 12 }, () => dial(server)))
  expect(await quickClient({ ca: tls.cert }).send(server.url, packet)).toMatchObject(isolated())
  await expect.poll(() => stalled.filter(({ socket }) => !socket.closed).length).toBe(3)
  await server.close()
})

test.each([
  ['a slow body', head('Content-Length: 9'), 408, 'request_timeout'],
  ['a large upload', head('Content-Length: 2000000') + ' '.repeat(2_000_000), 413, 'payload_too_large'],
  ['garbage', 'garbage\r\n', 400, 'malformed HTTP'],
])('%s is refused as without TLS', async (_, text, status, reason) => {
  const client = await dialTls(await serve(isolate, { tls, limits: { requestTimeoutMs: 500 } }))
  client.socket.write(text)
  expectRejection(await client.next(), status, reason)
  expect(await client.rest()).toBe('')
})

test('a kept connection is closed without a word', async () => {
  const client = await dialTls(await serve(isolate, { tls, limits: { keepAliveMs: 30 } }))
  client.socket.write(request())
  expect((await client.next()).status).toBe(200)
  expect(await client.rest()).toBe('')
})

test('when all are being answered a newcomer gets its 503, and close waits for the answer', async () => {
  const receiver = heldReceiver()
  const server = await serve(receiver.receive, { tls, limits: { maxConnections: 1 } })
  const first = await dialTls(server)
  first.socket.end(request())
  await receiver.holds(1)
  expectRejection(await (await dialTls(server)).next(), 503, 'overloaded')
  const closed = server.close()
  receiver.release()
  expect((await first.next()).status).toBe(200)
  await closed
})

test('a reset during the handshake and a damaged record after it end only their own connections', async () => {
  const onError = vi.fn()
  const server = await serve(isolate, { tls, onError, limits: { keepAliveMs: 50 } })
  const reset = await dial(server)
  reset.socket.write('\x16\x03', () => reset.socket.resetAndDestroy())

  const relayed = await dial(server)
  const wire = new Duplex({ read() {}, write: (chunk, _, done) => relayed.socket.write(chunk, done) })
  relayed.socket.on('data', (chunk) => wire.push(chunk))
  const secure = connect({ socket: wire, host: '127.0.0.1', ca: tls.cert }).on('error', () => {})
  secure.write(request())
  await once(secure, 'data')
  relayed.socket.write(Buffer.from(`1703030020${'00'.repeat(32)}`, 'hex'))
  await relayed.rest()

  expect(await quickClient({ ca: tls.cert }).send(server.url, packet)).toMatchObject(isolated())
  expect(onError).not.toHaveBeenCalled()
})
