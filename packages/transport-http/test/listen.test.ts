import dns from 'node:dns'
import { Server } from 'node:net'
import { afterEach, expect, test, vi } from 'vitest'
import { isLoopbackHost } from '../src/loopback.ts'
import { isolate, serve } from './fixtures.ts'

afterEach(() => vi.restoreAllMocks())

const systemError = (code) => Object.assign(new Error(code), { code })

test('it listens on loopback unless told otherwise', async () => {
  const { url, port } = await serve()
  expect(url).toBe(`http://127.0.0.1:${port}`)
})

test('a busy port gets one line', async () => {
  const { port } = await serve()
  await expect(serve(isolate, { port })).rejects.toMatchObject({
    name: 'A2AError',
    code: 'listen_failed',
    message: `cannot listen on 127.0.0.1 port ${port}: the port is already in use; choose another, or stop the program that has it`,
  })
})

// Whether the system forbids a port depends on who runs the tests.
test('a forbidden port gets one line', async () => {
  vi.spyOn(Server.prototype, 'listen').mockImplementation(function () {
    process.nextTick(() => this.emit('error', systemError('EACCES')))
    return this
  })
  await expect(serve()).rejects.toThrow('cannot listen on 127.0.0.1 port 0: this user may not open that port')
})

test('an unknown host gets one line', async () => {
  vi.spyOn(dns, 'lookup').mockImplementation((...args) =>
    process.nextTick(args.at(-1), systemError('ENOTFOUND')),
  )
  await expect(serve(isolate, { host: 'peer.invalid' })).rejects.toThrow(
    'cannot listen on peer.invalid port 0: the host name is unknown',
  )
})

test.each([
  [{ port: 65_536 }, 'the port must be a whole number from 0 to 65535'],
  [{ port: Number.NaN }, 'the port must be a whole number from 0 to 65535'],
  [{ host: '' }, 'the host is empty'],
  [{ limits: { maxConnections: 0 } }, 'maxConnections must be from 1'],
  [{ limits: { requestTimeoutMs: Number.NaN } }, 'requestTimeoutMs must be from 1'],
])('%j is refused', async (options, message) => {
  await expect(serve(isolate, options)).rejects.toThrow(message)
})

test('loopback hosts are told from all others', () => {
  const loopback = [
    'localhost',
    'LocalHost',
    '127.0.0.1',
    '127.9.9.9',
    '::1',
    '[::1]',
    '0::1',
    '::ffff:127.0.0.1',
  ]
  const others = [
    '',
    '0.0.0.0',
    '::',
    '128.0.0.1',
    '::ffff:192.0.2.1',
    '127.0.0.1.example',
    'localhost.example',
  ]
  expect([...loopback, ...others].filter(isLoopbackHost)).toEqual(loopback)
})
