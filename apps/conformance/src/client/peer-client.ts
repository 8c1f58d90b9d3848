import { randomBytes } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { sign } from '../json/signature.ts'
import type { JsonObject } from '../json/value.ts'
import { pythonJson } from '../json/write.ts'
import type { Settings } from '../launch/command-line.ts'
import type { Inviter } from '../launch/invite.ts'
import { noSetupCommand, type Setup } from '../launch/setup.ts'
import { SkipCase } from '../skip.ts'
import { type ExchangeOptions, exchange, NoReply } from './exchange.ts'
import type { Expectation } from './expectations.ts'
import { isLoadRefusal, type Reply, readReply, refOf } from './reply.ts'

/** `flags` are those that the suite started the peer with, which it takes to repeat the request by hand. */
export type Failure = { flags?: string; step?: string; sent?: string; expected: string; received: string }

/** The peer did not do what a case expected. Its `cause` is set if the peer gave no usable reply. */
export class Mismatch extends Error {
  readonly code = 'mismatch'
  readonly failure: Failure
  constructor(failure: Failure, cause?: NoReply) {
    super(`expected ${failure.expected}, received ${failure.received}`, { cause })
    this.failure = failure
  }
}

/** A header whose value is `undefined` is left out, and a list repeats the header. */
export type Headers = Record<string, string | string[] | undefined>
export type Request = { method?: string; target?: string; headers?: Headers; body?: string | Uint8Array }
export type RequestOptions = Partial<ExchangeOptions> & { step?: string; ref?: string }

export const hourMs = 3_600_000

export const nowSeconds = () => Date.now() / 1000

/** Returns a name that no other case or run has used, so that a peer cannot confuse it with one that it remembers. */
export const unique = (label: string) => `${label}-${randomBytes(12).toString('hex')}`

function excerpt(text: string): string {
  return text.length <= 500 ? text : `${text.slice(0, 350)} … ${text.slice(-150)}`
}

function describe(reply: Reply): string {
  const note = isLoadRefusal(reply) ? `Retry-After: ${reply.headers['retry-after'] ?? 'none'}` : reply.flaw
  return `HTTP ${reply.http} ${excerpt(reply.bytes.toString())}${note ? ` (${note})` : ''}`
}

/** Connects a case to one peer. Each call sends one request, and throws unless the reply is as expected. */
export class PeerClient {
  readonly url: URL
  readonly settings: Settings
  readonly timeoutMs: number
  readonly inviter: Inviter | undefined
  readonly #setup: Setup | undefined

  constructor(
    url: string,
    settings: Settings,
    timeoutMs: number,
    operator: { inviter?: Inviter; setup?: Setup } = {},
  ) {
    this.url = new URL(url)
    this.settings = settings
    this.timeoutMs = timeoutMs
    this.inviter = operator.inviter
    this.#setup = operator.setup
  }

  /** Asks the operator of the running peer for a set-up action, and skips the case if that is not offered. */
  async setUp(action: string, args: JsonObject = {}): Promise<JsonObject> {
    if (!this.#setup) throw noSetupCommand(action)
    return this.#setup(this.url.href.replace(/\/+$/, ''), action, args).catch((error: Error) => {
      if (error instanceof SkipCase) throw error
      const expected = `the set-up action "${action}" to succeed`
      throw new Mismatch({ expected, received: error.message.slice(-500) })
    })
  }

  get messagePath(): string {
    return `${this.url.pathname.replace(/\/+$/, '')}/a2a/message`
  }

  /** Adds the nonce, timestamp and signature that this peer needs, except those that the message sets or unsets. */
  seal(message: JsonObject): JsonObject {
    const { signKey, replayWindowSeconds } = this.settings
    const stamp = { nonce: unique('nonce'), timestamp: Math.round(nowSeconds()) }
    const stamped = replayWindowSeconds === undefined ? message : { ...stamp, ...message }
    return signKey === undefined || 'signature' in message ? stamped : sign(stamped, signKey)
  }

  send(message: JsonObject, expectation: Expectation, step?: string): Promise<Reply> {
    return this.request({ body: pythonJson(this.seal(message)) }, expectation, { step, ref: refOf(message) })
  }

  async sendEach(messages: JsonObject[], expectation: Expectation): Promise<void> {
    for (const message of messages) await this.send(message, expectation)
  }

  request(request: Request, expectation: Expectation, options: RequestOptions = {}): Promise<Reply> {
    const { method = 'POST', target = this.messagePath } = request
    const body = Buffer.from(request.body ?? '')
    const headers: Headers = {
      Host: this.url.host,
      'Content-Type': 'application/json',
      'Content-Length': String(body.length),
      // To learn whether a peer closes of its own accord, we must not ask it to.
      Connection: options.awaitsClose ? undefined : 'close',
      ...request.headers,
    }
    const lines = Object.entries(headers).flatMap(([name, value = []]) =>
      [value].flat().map((text) => `${name}: ${text}\r\n`),
    )
    const head = `${method} ${target} HTTP/1.1\r\n${lines.join('')}\r\n`
    const isAboutHead = request.method ?? request.target ?? request.headers
    const sent = isAboutHead ? head + body.toString() : body.toString()
    return this.#check(Buffer.concat([Buffer.from(head), body]), sent, expectation, options)
  }

  /** Sends text that is not even an HTTP request. */
  write(text: string, expectation: Expectation, options: RequestOptions = {}): Promise<Reply> {
    return this.#check(Buffer.from(text), text, expectation, options)
  }

  async #check(
    bytes: Buffer,
    sent: string,
    expectation: Expectation,
    options: RequestOptions,
  ): Promise<Reply> {
    const { step, ref = 'unknown', timeoutMs = this.timeoutMs } = options
    const { says, holds } = expectation({ ref, signKey: this.settings.signKey })
    const mismatch = (received: string, cause?: NoReply) =>
      new Mismatch({ step, sent: excerpt(sent), expected: excerpt(says), received }, cause)

    const deadline = performance.now() + timeoutMs
    for (;;) {
      const reply = await exchange(this.url, bytes, { ...options, timeoutMs }).then(readReply, (error) => {
        throw error instanceof NoReply ? mismatch(error.message, error) : error
      })
      if (holds(reply)) return reply
      const retryAfter = reply.headers['retry-after'] ?? ''
      if (!isLoadRefusal(reply) || !/^[0-9]+$/.test(retryAfter)) throw mismatch(describe(reply))
      const waitMs = Math.max(Number(retryAfter), 1) * 1000
      if (performance.now() + waitMs > deadline) {
        throw mismatch(describe(reply), new NoReply('timeout', 'refused for load until the timeout'))
      }
      await sleep(waitMs)
    }
  }
}
