import { once } from 'node:events'
import { request } from 'node:http'

export interface Request {
  body: Buffer
  method?: string
  path?: string
  headers?: Record<string, string>
}

/** What two strict receivers agree on, and the whole `reason` to explain it. */
export interface Answer {
  http: number
  /** The `type` of an ack. */
  ack?: string
  status?: string
  prefix?: string
  ref?: string
  reason?: string
}

export async function ask(url: string, { body, method = 'POST', path, headers }: Request): Promise<Answer> {
  const outgoing = request(url + (path ?? '/a2a/message'), {
    method,
    headers: headers?.['Transfer-Encoding'] ? headers : { 'Content-Length': body.length, ...headers },
    // A refusal at steps 1 to 4 may close the connection, so those requests get one of their own.
    agent: method !== 'POST' || path || headers ? false : undefined,
    signal: AbortSignal.timeout(30_000),
  })
  const [incoming] = await once(outgoing.end(body), 'response')
  const http = incoming.statusCode
  const text = Buffer.concat(await incoming.toArray()).toString()
  if (http === 404 || http === 405) return { http }
  const { ack, type, status, reason, packet_ref } = JSON.parse(text)
  if (ack === true) return { http, ack: type }
  return { http, status, prefix: reason?.split(':')[0], ref: packet_ref, reason }
}

/** STRICT-FREE-1: an answer of step 22, at which a rejection has no prefix of Part 1 or 2. */
export const isDecision = ({ http, status, prefix = '', reason = '' }: Answer): boolean =>
  http === 200 &&
  (status === 'absorbed' ||
    (status === 'isolated' && prefix === 'isolated' && !reason.startsWith(HELD)) ||
    (status === 'rejected' && prefix !== '' && !RESERVED.has(prefix)))

export const HELD = 'isolated: content_policy'

/** The step of the order of checks at which each prefix is given. */
export const STEP_OF_PREFIX = new Map([
  ['forbidden_origin', 1],
  ['payload_too_large', 4],
  ['invalid json', 5],
  ['unsupported_version', 6],
  ['signature verification failed', 7],
  ['replay_or_stale', 8],
  ['content_policy', 10],
  ['negotiation_limit', 11],
  ['immutable_constraint', 12],
  ['hard-gate violation', 13],
  ['schema_invalid', 14],
  ['negotiation_unsupported', 16],
  ['missing_id', 17],
  ['unsupported method', 18],
  ['limit_exceeded', 19],
  ['invalid_text', 20],
  ['id_conflict', 21],
  ['isolated', 22],
])

const RESERVED = new Set([...STEP_OF_PREFIX.keys(), 'internal_error', 'bad_request', 'request_timeout'])
