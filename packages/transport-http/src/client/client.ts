import { setTimeout as delay } from 'node:timers/promises'
import {
  A2AError,
  type AbsorptionResult,
  type Ack,
  type Credentials,
  type JsonObject,
  maxBodyBytes,
} from '@a2a/core'
import type { HttpResponse } from '../http.ts'
import { withDefaults } from '../settings.ts'
import { messageUrl, routeUrl } from '../urls.ts'
import { checkReply } from './check-reply.ts'
import { type Delivery, deliver, protocolViolation } from './deliver.ts'
import { type Exchange, type Network, networkFromExchange, openNetwork } from './network.ts'
import { callBody, checkedCopy, contextHeader, signedBody } from './outgoing.ts'
import type { Pairing } from './pairing.ts'
import { defaultRetryPolicy, type RetryNotice, type RetryPolicy } from './retry.ts'
import { readCallReply, readDocument } from './route-reply.ts'

export type ClientOptions = {
  /** This limits each attempt, from connecting on, and starts again with each 64 KiB of the reply. The default is 30,000. */
  timeoutMs?: number
  retry?: Partial<RetryPolicy>
  /** The default of 4 MiB fits the longest id that a request can hold, echoed in ASCII escapes. */
  maxReplyBytes?: number
  /** The certificates to trust for HTTPS, in PEM, in place of Node's own. */
  ca?: string | Buffer
  /** @internal Replaces the network. The limits on time and size still apply. */
  exchange?: Exchange
  /** This is called before each wait between attempts. */
  onRetry?(notice: RetryNotice): void
  /** Returns the Unix time in milliseconds. */
  now?(): number
  /** @internal Returns a number from 0 to 1 for jitter. Nonces always come from the system's secure source. */
  random?(): number
  /** @internal */
  sleep?(ms: number, signal: AbortSignal): Promise<void>
}

export type RequestOptions = {
  /** Cancels the request, which then rejects with the signal's reason. The peer may have it already. */
  signal?: AbortSignal
  /** Overrides the retry policy's number of tries. */
  attempts?: number
  /** @internal With false, an attempt that runs out of time is the last. */
  retriesTimeout?: boolean
  /** @internal Overrides the client's time for each attempt. */
  timeoutMs?: number
  /** @internal Gives the authority for one attempt, whose proof should be fresh and bound to `body`. */
  credentials?(body: Uint8Array): Promise<Credentials>
  /** @internal Gets the unverified record that came with the reply to `body`, a refusal's too. It is awaited. */
  onRecord?(record: string, body: Uint8Array): void | Promise<void>
}

export type SendOptions = RequestOptions & {
  /** Signs the message and, without a pairing, makes that key's signature on the reply mandatory. Empty means none. */
  signKey?: string
  /** @internal Signs the request, and makes the other peer's signature on the reply mandatory. */
  pairing?: Pairing
  /** @internal Travels beside the message under the pairing's signature. Without a pairing it is not sent. */
  context?: JsonObject
}

/** Holds the options of a signed request to a route of a paired peer. */
export type CallOptions = RequestOptions & { pairing: Pairing }

export type Client = {
  /**
   * Resolves to the peer's checked answer, a rejection included.
   *
   * @throws A2AError `invalid_url`, `invalid_message`, `transport_failure`, `protocol_violation` or
   * `client_closed`.
   */
  send(baseUrl: string, message: JsonObject, options?: SendOptions): Promise<AbsorptionResult | Ack>
  /**
   * Posts `value` to a route of a paired peer, and resolves to its verified answer.
   *
   * @throws A2AError `refused`, with the peer's reason as its message, or what `send` throws.
   * @internal
   */
  call(baseUrl: string, path: string, value: JsonObject, options: CallOptions): Promise<JsonObject>
  /**
   * Fetches a public document. Nothing is signed, so the document has to vouch for itself.
   *
   * @throws A2AError `invalid_url`, `transport_failure`, `protocol_violation` or `client_closed`.
   * @internal
   */
  get(baseUrl: string, path: string, options?: RequestOptions): Promise<JsonObject>
  /** Closes all connections. Requests that are under way, and later ones, reject with `client_closed`. */
  close(): Promise<void>
}

/** @throws A2AError `invalid_option`. */
export function createClient(options: ClientOptions = {}): Client {
  const { now = Date.now, random = Math.random, onRetry, exchange, ca } = options
  const sleep = options.sleep ?? ((ms, signal) => delay(ms, undefined, { signal }))
  const limits = withDefaults({ timeoutMs: 30_000, maxReplyBytes: 4 * maxBodyBytes }, options)
  const retry = withDefaults(defaultRetryPolicy, options.retry, 0)
  const underWay = new Set<AbortController>()
  let opened: Promise<Network> | undefined
  let closed: Promise<void> | undefined

  async function request(delivery: Delivery, requestOptions: RequestOptions): Promise<HttpResponse> {
    const { signal, attempts, credentials, onRecord } = requestOptions
    const { retriesTimeout = true, timeoutMs = limits.timeoutMs } = requestOptions
    if (closed) throw clientClosed()
    signal?.throwIfAborted()
    const policy = attempts === undefined ? retry : withDefaults(retry, { attempts }, 0)

    const sending = new AbortController()
    const cancel = (): void => sending.abort(signal?.reason)
    signal?.addEventListener('abort', cancel)
    underWay.add(sending)
    try {
      opened ??= exchange ? Promise.resolve(networkFromExchange(exchange)) : openNetwork(limits, ca)
      const network = await opened
      const parts = {
        network,
        limits: { ...limits, timeoutMs },
        retry: policy,
        retriesTimeout,
        signal: sending.signal,
        now,
        random,
        sleep,
        onRetry,
      }
      return await deliver({ ...delivery, credentials, onRecord }, parts)
    } catch (error) {
      sending.signal.throwIfAborted()
      throw error
    } finally {
      underWay.delete(sending)
      signal?.removeEventListener('abort', cancel)
    }
  }

  const send: Client['send'] = async (baseUrl, original, sendOptions = {}) => {
    const { signKey, pairing } = sendOptions
    const url = messageUrl(baseUrl)
    const message = checkedCopy(original)
    const context = pairing && sendOptions.context && contextHeader(sendOptions.context)
    const bodyAt = (nowMs: number): Uint8Array => signedBody(message, signKey, nowMs)
    const reply = await request({ url, bodyAt, pairing, context }, sendOptions)
    const checked = checkReply(message, reply, pairing ? undefined : signKey)
    if (checked.violation !== undefined) throw protocolViolation(url, checked.violation)
    return checked.message
  }

  const call: Client['call'] = async (baseUrl, path, value, callOptions) => {
    const { pairing } = callOptions
    // Otherwise an unverified reply would pass for a verified one.
    if (!pairing) throw new A2AError('invalid_option', 'a call needs a pairing')
    const url = routeUrl(baseUrl, path)
    const body = callBody(value)
    return readCallReply(url, await request({ url, bodyAt: () => body, pairing }, callOptions))
  }

  const get: Client['get'] = async (baseUrl, path, getOptions = {}) => {
    const url = routeUrl(baseUrl, path)
    return readDocument(url, await request({ url }, getOptions))
  }

  async function close(): Promise<void> {
    for (const sending of underWay) sending.abort(clientClosed())
    await (await opened)?.close?.()
  }

  return { send, call, get, close: () => (closed ??= close()) }
}

function clientClosed(): A2AError {
  return new A2AError('client_closed', 'the client is closed')
}
