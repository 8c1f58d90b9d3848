import { type ServerResponse, STATUS_CODES } from 'node:http'
import type { Duplex } from 'node:stream'
import type { HttpReply } from './head.ts'

const LINGER_MS = 2000

const closing = new WeakSet<Duplex>()

/** Whether the connection has been given its last reply, after which nothing on it may take effect. */
export const isClosing = (socket: Duplex): boolean => closing.has(socket)

/** Closing with input unread sends a reset that can destroy the reply, so input is drained for a moment. */
function linger(socket: Duplex): void {
  closing.add(socket)
  const timer = setTimeout(() => socket.destroy(), LINGER_MS).unref()
  socket.once('close', () => clearTimeout(timer))
}

/** Answers a request without waiting for its body, and closes the connection (HTTP-10). */
export function hangUp(response: ServerResponse, { status, headers, body }: HttpReply): void {
  const { socket } = response.req.resume()
  linger(socket)
  response.writeHead(status, { ...headers, Connection: 'close' }).flushHeaders()
  response.write(body, () => socket.end())
}

/** The same, where Node has made no response object. */
export function hangUpSocket(socket: Duplex, { status, headers, body }: HttpReply): void {
  if (isClosing(socket) || !socket.writable) return
  linger(socket)
  const fields = Object.entries({ ...headers, Connection: 'close' }).map(
    ([name, value]) => `${name}: ${value}`,
  )
  socket.end([`HTTP/1.1 ${status} ${STATUS_CODES[status]}`, ...fields, '', body].join('\r\n'))
}
