import { once } from 'node:events'
import { createServer, type Socket } from 'node:net'
import { exchange, type HttpReply } from '../src/client/exchange.ts'
import { parseJson } from '../src/json/parse.ts'
import { isSignedWith, sign } from '../src/json/signature.ts'
import { isObject, type JsonObject } from '../src/json/value.ts'
import { canonicalJson } from '../src/json/write.ts'
import type { Settings } from '../src/launch/command-line.ts'
import type { RunningPeer } from '../src/launch/launch-peer.ts'

/** One request on its way through the proxy. `message` is set if its body is a JSON object. */
export type Call = {
  head: string
  body: Buffer
  message?: JsonObject
  settings: Settings
  /** Kept from one request to the next, for as long as this peer lives. */
  memory: Map<string, unknown>
  /** Passes the request on to the sound peer, with another body if one is given. */
  forward(body?: string): Promise<HttpReply>
  /** Passes on a changed message, whose signature is as good or as bad as the original's. */
  forwardChanged(changes: JsonObject): Promise<HttpReply>
  /** Changes a reply, and signs it anew. */
  rewrite(reply: HttpReply, changes: JsonObject): HttpReply
  die(): void
}

/** Answers with a reply, with raw text, or with nothing at all. */
export type Fault = (call: Call) => Promise<HttpReply | string | undefined> | string | undefined

export function objectIn(bytes: Buffer): JsonObject | undefined {
  try {
    const value = parseJson(bytes)
    return isObject(value) ? value : undefined
  } catch {
    return undefined
  }
}

function wireForm({ http, headers, bytes }: HttpReply): Buffer {
  const kept = Object.keys(headers).filter((name) =>
    /^(content-(type|digest)|allow|retry-after|a2a-(key|decision)|signature(-input)?)$/.test(name),
  )
  const lines = [`HTTP/1.1 ${http} -`, ...kept.map((name) => `${name}: ${headers[name]}`)]
  return Buffer.concat([
    Buffer.from(`${lines.join('\r\n')}\r\nContent-Length: ${bytes.length}\r\n\r\n`),
    bytes,
  ])
}

/** The request, once it has all come or is plainly one that the peer must judge by its head. */
function requestIn(bytes: Buffer) {
  const headEnd = bytes.indexOf('\r\n\r\n') + 4
  if (headEnd < 4) return undefined
  const head = bytes.toString('latin1', 0, headEnd)
  const length = Number(/^Content-Length: ([0-9]+)\r$/m.exec(head)?.[1] ?? 0)
  if (length > 1_048_576) return { head, body: Buffer.alloc(0) }
  return bytes.length - headEnd < length ? undefined : { head, body: bytes.subarray(headEnd) }
}

/** A peer that is the one at `backendUrl`, but for one fault. It works on bytes, so that malformed HTTP gets through. */
export async function startProxy(backendUrl: string, settings: Settings, fault: Fault): Promise<RunningPeer> {
  const { signKey } = settings
  const sockets = new Set<Socket>()
  const memory = new Map()
  let ending: string | undefined

  function close() {
    server.close()
    for (const socket of sockets) socket.destroy()
  }

  function callOf(head: string, body: Buffer): Call {
    const message = objectIn(body)
    const forward = (text?: string) => {
      const bytes = text === undefined ? body : Buffer.from(text)
      const sized =
        text === undefined ? head : head.replace(/(?<=^Content-Length: )[0-9]+/m, String(bytes.length))
      const addressed = Buffer.from(sized.replaceAll(url, backendUrl), 'latin1')
      return exchange(new URL(backendUrl), Buffer.concat([addressed, bytes]), { timeoutMs: 30_000 })
    }
    const resigned = (object: JsonObject, changes: JsonObject) =>
      canonicalJson(
        signKey && isSignedWith(object, signKey)
          ? sign({ ...object, ...changes }, signKey)
          : { ...object, ...changes },
      )
    return {
      head,
      body,
      message,
      settings,
      memory,
      forward,
      forwardChanged: (changes) => forward(resigned(message, changes)),
      rewrite: (reply, changes) => ({
        ...reply,
        bytes: Buffer.from(resigned(objectIn(reply.bytes), changes)),
      }),
      die() {
        ending = 'the process exited with status 1'
        close()
      },
    }
  }

  const server = createServer((socket) => {
    sockets.add(socket.on('error', () => {}).on('close', () => sockets.delete(socket)))
    let bytes = Buffer.alloc(0)
    socket.on('data', async function collect(chunk) {
      bytes = Buffer.concat([bytes, chunk])
      const request = requestIn(bytes)
      if (!request) return
      socket.off('data', collect)
      const answer = await fault(callOf(request.head, request.body))
      if (answer !== undefined) socket.end(typeof answer === 'string' ? answer : wireForm(answer))
    })
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${server.address().port}`

  return {
    url,
    ending: () => ending,
    async stop() {
      close()
      return true
    },
  }
}
