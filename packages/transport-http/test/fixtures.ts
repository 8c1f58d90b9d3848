import { once } from 'node:events'
import { createServer } from 'node:http'
import { connect } from 'node:net'
import { packetRefOf, parseJson, rejection, unknownRef, validateMessage } from '@a2a/core'
import { signMessage, verifyMessage } from '@a2a/crypto'
import { expect, onTestFinished, vi } from 'vitest'
import { listen } from '../src/index.ts'

export const key = 'test key'

export const packet = {
  id: 'pkt-1',
  type: 'failure_mode',
  content: { fix: 'wait longer between tries' },
  absorption: { method: 'retrieval' },
}

export const isolated = (ref = packet.id) => ({
  packet_ref: ref,
  status: 'isolated',
  reason: 'awaiting review',
})

export const refuse = (refusal) => ({ message: signMessage(rejection(refusal, unknownRef), key), refusal })

export async function isolate({ body }) {
  return { message: signMessage(isolated(packetRefOf(parseJson(body))), key) }
}

export async function serve(receive = isolate, options = {}) {
  const server = await listen({ receive, refuse }, { port: 0, ...options })
  onTestFinished(() => server.close())
  return server
}

export const until = (condition) => vi.waitUntil(condition, { interval: 2, timeout: 20_000 })

/** A receiver that answers only when told to. */
export function heldReceiver() {
  const held = []
  return {
    receive: (incoming) => new Promise((resolve) => held.push(() => resolve(isolate(incoming)))),
    holds: (count) => until(() => held.length >= count),
    release: () => {
      for (const answer of held.splice(0).reverse()) answer()
    },
  }
}

export const head = (...headers) =>
  ['POST /a2a/message HTTP/1.1', 'Host: peer', ...headers, '', ''].join('\r\n')

export function request(body = JSON.stringify(packet), ...headers) {
  return head(`Content-Length: ${Buffer.byteLength(body)}`, ...headers) + body
}

/** A raw connection that reads whole responses. */
export async function dial({ port }, options = {}, open = connect) {
  const socket = open({ port, host: '127.0.0.1', ...options })
  onTestFinished(() => void socket.destroy())
  let unread = Buffer.alloc(0)
  const errors = []
  socket.on('data', (chunk) => (unread = Buffer.concat([unread, chunk])))
  socket.on('error', (error) => errors.push(error))
  await once(socket, 'connect')

  function take() {
    const headEnd = unread.indexOf('\r\n\r\n')
    if (headEnd < 0) return undefined
    const [statusLine, ...lines] = unread.subarray(0, headEnd).toString().toLowerCase().split('\r\n')
    const headers = Object.fromEntries(lines.map((line) => line.split(': ')))
    const end = headEnd + 4 + Number(headers['content-length'] ?? 0)
    if (unread.length < end) return undefined
    const text = unread.subarray(headEnd + 4, end).toString()
    unread = unread.subarray(end)
    return { status: Number(statusLine.split(' ')[1]), headers, text }
  }

  return {
    socket,
    errors,
    next: () => until(take),
    /** Waits for the server to close, and gives whatever was not read. */
    rest: () => until(() => socket.closed).then(() => unread.toString()),
  }
}

export async function exchange(server, text) {
  const client = await dial(server)
  client.socket.write(text)
  return client.next()
}

export function expectRejection(response, status, reason) {
  const message = parseJson(response.text)
  expect(response).toMatchObject({ status, headers: { 'content-type': 'application/json' } })
  expect(message).toMatchObject({ status: 'rejected', reason: expect.stringContaining(reason) })
  expect(validateMessage(message, 'result').refusal).toBeUndefined()
  expect(verifyMessage(message, key)).toBe(true)
  return message
}

/** A peer that plays one step for each request, and repeats the last. */
export async function scriptedPeer(...steps) {
  const requests = []
  const server = createServer(async (incoming, response) => {
    const text = Buffer.concat(await incoming.toArray()).toString()
    requests.push({ path: incoming.url, headers: incoming.headers, text, message: parseJson(text) })
    steps[Math.min(requests.length, steps.length) - 1](response)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  const { port } = server.address()
  return { server, port, url: `http://127.0.0.1:${port}`, requests }
}

export const replies = (status, body, headers) => (response) =>
  response.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body))
