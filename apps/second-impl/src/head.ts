import type { IncomingMessage } from 'node:http'
import { canonical } from './canonical.ts'
import type { JsonObject } from './json.ts'
import { MAX_BODY_BYTES, MESSAGE_PATH, UNKNOWN } from './message.ts'
import { httpStatusOf, rejected } from './replies.ts'
import { sign } from './signature.ts'

export interface HttpReply {
  status: number
  headers: Record<string, string | number>
  body: string
}

/** A result or an ack, or the bare status of a request for something that is not here. */
export type Answer = JsonObject | 404 | 405

const BAD_LENGTH = `payload_too_large: send one Content-Length of at most ${MAX_BODY_BYTES}, and no Transfer-Encoding`

/** Steps 1 to 4: the answer to a request whose body is not to be read. */
export function checkHead(request: IncomingMessage, ownOrigin: string): Answer | undefined {
  const { host, origin, 'content-length': length = '', 'transfer-encoding': encoding } = request.headers
  if (origin !== undefined && origin !== ownOrigin) return rejected(UNKNOWN, 'forbidden_origin')
  if (request.url !== MESSAGE_PATH) return 404
  if (request.method !== 'POST') return 405
  if (encoding !== undefined || !/^[0-9]+$/.test(length) || Number(length) > MAX_BODY_BYTES) {
    return rejected(UNKNOWN, BAD_LENGTH)
  }
  if (host === undefined && request.httpVersion === '1.1')
    return rejected(UNKNOWN, 'bad_request: no Host header')
  return undefined
}

/** The answer to a request that Node's HTTP parser gave up on. */
export function answerToBroken({ code = '' }: NodeJS.ErrnoException): Answer {
  if (code === 'ERR_HTTP_REQUEST_TIMEOUT') return rejected(UNKNOWN, 'request_timeout')
  if (/CONTENT_LENGTH|TRANSFER_ENCODING/.test(code)) return rejected(UNKNOWN, BAD_LENGTH)
  return rejected(UNKNOWN, 'bad_request: the HTTP is malformed, or its head is too long')
}

export function toHttp(answer: Answer, key: string | undefined): HttpReply {
  const status = typeof answer === 'number' ? answer : httpStatusOf(answer)
  const body =
    typeof answer === 'number' ? `{"error":"use POST ${MESSAGE_PATH}"}` : canonical(sign(answer, key))
  const headers = {
    'Content-Type': 'application/json',
    'Content-Length': Buffer.byteLength(body),
    ...(status === 405 && { Allow: 'POST' }),
    ...(status === 503 && { 'Retry-After': 1 }),
  }
  return { status, headers, body }
}
