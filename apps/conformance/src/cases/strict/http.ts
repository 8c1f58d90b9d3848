import { once } from 'node:events'
import { openSocket } from '../../client/exchange.ts'
import { also, httpStatus, rejected, signed, strictlyDecided } from '../../client/expectations.ts'
import type { Headers, PeerClient } from '../../client/peer-client.ts'
import { pythonJson } from '../../json/write.ts'
import { SkipCase } from '../../skip.ts'
import type { Case } from '../case.ts'
import { idOf, maxBodyBytes, packet } from '../messages.ts'

const forbidden = rejected('forbidden_origin')
const badRequest = rejected('bad_request')
const notAllowed = also(httpStatus(405), 'with "Allow: POST"', ({ headers }) => headers.allow === 'POST')
const readTimeoutMs = 10_000

export const foreignOrigin = { Origin: 'https://pages.example' }

const requestStart = (peer: PeerClient) => `POST ${peer.messagePath} HTTP/1.1\r\nHost: ${peer.url.host}\r\n`

function takesWith(peer: PeerClient, headers: Headers) {
  const message = peer.seal(packet())
  return peer.request({ headers, body: pythonJson(message) }, strictlyDecided, { ref: idOf(message) })
}

export const httpCases: Case[] = [
  {
    id: 'origin/foreign',
    title: 'rejects a request from a web page of another origin',
    cites: ['STRICT-HTTP-1', 'STRICT-REF-1'],
    async run(peer) {
      const { origin } = peer.url
      const body = pythonJson(peer.seal(packet()))
      for (const Origin of [foreignOrigin.Origin, 'null', '', `${origin}/`, `${origin}.pages.example`]) {
        await peer.request({ headers: { Origin }, body }, forbidden)
      }
      const headers = { Origin: 'http://pages.example', Host: 'pages.example' }
      await peer.request({ headers, body }, forbidden, { step: 'a Host header that agrees' })
    },
  },
  {
    id: 'origin/own',
    title: 'takes a request from its own origin',
    cites: ['STRICT-HTTP-1'],
    async run(peer) {
      if (peer.url.hostname !== '127.0.0.1')
        throw new SkipCase('the peer may listen at another origin than its URL')
      await takesWith(peer, { Origin: peer.url.origin })
    },
  },
  {
    id: 'http/other-methods',
    title: 'answers 405 to other methods',
    cites: ['STRICT-HTTP-2'],
    async run(peer) {
      for (const method of ['GET', 'PUT', 'DELETE', 'OPTIONS']) await peer.request({ method }, notAllowed)
    },
  },
  {
    id: 'length/ambiguous',
    title: 'answers 413 to two lengths, or to a length beside a transfer encoding',
    cites: ['STRICT-HTTP-3', 'STRICT-REF-1'],
    async run(peer) {
      const heads: Headers[] = [
        { 'Content-Length': ['2', '2'] },
        { 'Content-Length': ['2', '3'] },
        { 'Transfer-Encoding': 'chunked' },
        { 'Transfer-Encoding': 'identity' },
      ]
      for (const headers of heads) await peer.request({ headers, body: '{}' }, rejected('payload_too_large'))
    },
  },
  {
    id: 'length/no-continue',
    title: 'answers 413 in place of 100 Continue',
    cites: ['STRICT-HTTP-9'],
    run: (peer) =>
      peer.request(
        { headers: { 'Content-Length': String(maxBodyBytes + 1), Expect: '100-continue' } },
        also(rejected('payload_too_large'), 'with no 100 Continue before it', (got) => !got.wasContinued),
      ),
  },
  {
    id: 'length/drains',
    title: 'gets its 413 to a client that sends the whole body before it reads',
    cites: ['STRICT-HTTP-9'],
    run: (peer) =>
      peer.request({ body: ' '.repeat(8 * maxBodyBytes) }, rejected('payload_too_large'), {
        writesFirst: true,
      }),
  },
  {
    id: 'http/malformed',
    title: 'answers malformed HTTP and an oversized head with a result',
    cites: ['STRICT-HTTP-4', 'STRICT-REF-1', 'STRICT-RES-2'],
    async run(peer) {
      await peer.write('good morning\r\n\r\n', badRequest)
      await peer.write(`${requestStart(peer)}no colon\r\n\r\n`, badRequest)
      await peer.request({ headers: { 'X-Padding': 'x'.repeat(20_000) }, body: '{}' }, badRequest)
    },
  },
  {
    id: 'http/read-timeout',
    title: 'answers 408 to a request that only trickles in, and closes the connection',
    cites: ['STRICT-HTTP-5', 'STRICT-REF-1'],
    isSlow: true,
    run: (peer) =>
      peer.request({ headers: { 'Content-Length': '10000' }, body: '{"id": ' }, rejected('request_timeout'), {
        timeoutMs: readTimeoutMs + peer.timeoutMs,
        awaitsClose: true,
        dripMs: 700,
      }),
  },
  {
    id: 'http/stalled-clients',
    title: 'answers while other connections are silent or stalled',
    cites: ['STRICT-HTTP-6'],
    async run(peer) {
      const start = requestStart(peer)
      const sockets = ['', '', start, `${start}Content-Length: 100\r\n\r\n{`].map((text) => {
        const socket = openSocket(peer.url).on('error', () => {})
        socket.write(text)
        return socket
      })
      try {
        const signal = AbortSignal.timeout(peer.timeoutMs)
        await Promise.allSettled(sockets.map((socket) => once(socket, 'connect', { signal })))
        await peer.send(packet(), strictlyDecided)
      } finally {
        for (const socket of sockets) socket.destroy()
      }
    },
  },
  {
    id: 'http/content-type',
    title: "ignores the request's Content-Type",
    cites: ['STRICT-HTTP-7'],
    async run(peer) {
      for (const type of [undefined, 'text/plain', 'application/json; charset=utf-16']) {
        await takesWith(peer, { 'Content-Type': type })
      }
    },
  },
  {
    id: 'reply-signature/turned-away',
    title: 'signs its answers to a foreign origin and to malformed HTTP',
    cites: ['STRICT-RES-2'],
    needs: { key: true },
    async run(peer) {
      await peer.request({ headers: foreignOrigin, body: '{}' }, signed(forbidden))
      await peer.write('good morning\r\n\r\n', signed(badRequest))
    },
  },
]
