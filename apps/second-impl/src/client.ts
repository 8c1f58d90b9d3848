import { randomBytes } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { canonical } from './canonical.ts'
import { replyFault } from './check-reply.ts'
import type { JsonObject } from './json.ts'
import { hardGateFault, kindOf, MAX_BODY_BYTES, MESSAGE_PATH, versionFault } from './message.ts'
import { JsonError, parseObject } from './parse.ts'
import { post, type Received } from './post.ts'
import { schemaFault } from './schemas.ts'
import { sign } from './signature.ts'
import { messageOf } from './text.ts'

const DEFAULTS = {
  attempts: 3,
  timeoutMs: 30_000,
  /** Doubled after each attempt. */
  firstWaitMs: 250,
  /** A peer that asks for a longer wait gets no further attempt. */
  maxWaitMs: 30_000,
  maxReplyBytes: 4 * 2 ** 20,
}

export type SendOptions = Partial<typeof DEFAULTS> & { key?: string }

/** Where a peer takes messages, or undefined if `base` cannot be a peer's URL (CLIENT-1, CLIENT-3). */
export function endpointOf(base: string): URL | undefined {
  if (!URL.canParse(base) || /[?#]/.test(base)) return undefined
  const url = new URL(base)
  url.pathname = url.pathname.replace(/\/+$/, '') + MESSAGE_PATH
  return url.protocol === 'http:' || url.protocol === 'https:' ? url : undefined
}

/** Returns the peer's checked reply, which may be a rejection. Throws if there is none. */
export async function send(
  message: JsonObject,
  endpoint: URL,
  options: SendOptions = {},
): Promise<JsonObject> {
  const { key, attempts, timeoutMs, firstWaitMs, maxWaitMs, maxReplyBytes } = { ...DEFAULTS, ...options }
  for (let attempt = 1; ; attempt++) {
    const outcome = await post(endpoint, seal(message, key), timeoutMs, maxReplyBytes).catch(messageOf)
    const hasFailed = typeof outcome === 'string'
    if (!hasFailed && !isRetryable(outcome.status)) return accept(message, outcome, key)

    const waitMs = Math.max(firstWaitMs * 2 ** (attempt - 1), hasFailed ? 0 : outcome.retryAfterMs)
    if (attempt >= attempts || waitMs > maxWaitMs) {
      const cause = hasFailed ? outcome : `HTTP ${outcome.status}`
      throw new Error(`gave up on ${endpoint.origin} after attempt ${attempt}: ${cause}`)
    }
    await sleep(waitMs)
  }
}

const isRetryable = (status: number) => status === 408 || status === 429 || (status >= 500 && status < 600)

/** The body of one attempt (STRICT-CLIENT-1 to 4). */
function seal(message: JsonObject, key: string | undefined): Buffer {
  const fresh = new Map(message)
    .set('nonce', randomBytes(16).toString('hex'))
    .set('timestamp', BigInt(Math.floor(Date.now() / 1000)))
  const body = Buffer.from(canonical(sign(fresh, key)))
  if (body.length > MAX_BODY_BYTES) {
    throw new Error(`not sent: payload_too_large: ${body.length} bytes, of ${MAX_BODY_BYTES} allowed`)
  }
  const sealed = parseObject(body)
  const kind = kindOf(sealed)
  const fault =
    versionFault(sealed) ??
    (kind === 'result' ? hardGateFault(sealed) : undefined) ??
    schemaFault(kind, sealed)
  if (fault) throw new Error(`${kind} not sent: ${fault}`)
  return body
}

function accept(sent: JsonObject, { status, body }: Received, key: string | undefined): JsonObject {
  const refusal = (why: string) => new Error(`reply refused: ${why}`)
  if (status >= 300 && status < 400) throw refusal(`HTTP ${status} is a redirect`)
  if (![200, 400, 413].includes(status)) throw refusal(`HTTP ${status}`)
  if (!body) throw refusal('it is too large')
  try {
    const reply = parseObject(body)
    const fault = replyFault(sent, status, reply, key)
    if (fault) throw refusal(fault)
    return reply
  } catch (error) {
    throw error instanceof JsonError ? refusal(`HTTP ${status} with invalid json: ${error.message}`) : error
  }
}
