import { setTimeout as delay } from 'node:timers/promises'
import { A2AError, type AbsorptionResult, type Ack, type JsonObject, maxBodyBytes } from '@a2a/core'
import { withDefaults } from '../settings.ts'
import { deliver } from './deliver.ts'
import { messageUrl } from './message-url.ts'
import { checkedCopy } from './outgoing.ts'
import { openDispatcher } from './post.ts'
import { defaultRetryPolicy, type RetryNotice, type RetryPolicy } from './retry.ts'

export type ClientOptions = {
  /** For each attempt, from connecting to the last byte of the reply. Default 30,000. */
  timeoutMs?: number
  retry?: Partial<RetryPolicy>
  /** Default 4 MiB: room for the longest id that a request can hold, echoed in ASCII escapes. */
  maxReplyBytes?: number
  /** Called before each wait. */
  onRetry?(notice: RetryNotice): void
  /** Unix time in milliseconds. */
  now?(): number
  /** From 0 to 1, for jitter only. Nonces always come from the system's secure source. */
  random?(): number
  sleep?(ms: number, signal: AbortSignal): Promise<void>
}

export type SendOptions = {
  /** Signs the message, and makes the same key's signature on the reply mandatory. Empty means none. */
  signKey?: string
  /** Cancels the send, which then rejects with the signal's reason. The peer may have the message already. */
  signal?: AbortSignal
}

export type Client = {
  /**
   * Resolves to the peer's checked answer, a rejection included.
   *
   * @throws A2AError `invalid_url`, `invalid_message`, `transport_failure`, `protocol_violation` or
   * `client_closed`.
   */
  send(baseUrl: string, message: JsonObject, options?: SendOptions): Promise<AbsorptionResult | Ack>
  /** Closes all connections. Sends that are under way, and later ones, reject with `client_closed`. */
  close(): Promise<void>
}

/** @throws A2AError `invalid_option`. */
export function createClient(options: ClientOptions = {}): Client {
  const { now = Date.now, random = Math.random, onRetry } = options
  const sleep = options.sleep ?? ((ms, signal) => delay(ms, undefined, { signal }))
  const limits = withDefaults({ timeoutMs: 30_000, maxReplyBytes: 4 * maxBodyBytes }, options)
  const retry = withDefaults(defaultRetryPolicy, options.retry, 0)
  const underWay = new Set<AbortController>()
  let opened: ReturnType<typeof openDispatcher> | undefined
  let closed: Promise<void> | undefined

  const send: Client['send'] = async (baseUrl, original, { signKey, signal } = {}) => {
    if (closed) throw clientClosed()
    signal?.throwIfAborted()
    const url = messageUrl(baseUrl)
    const message = checkedCopy(original)

    const sending = new AbortController()
    const cancel = (): void => sending.abort(signal?.reason)
    signal?.addEventListener('abort', cancel)
    underWay.add(sending)
    try {
      opened ??= openDispatcher(limits)
      const parts = { dispatcher: await opened, limits, retry, now, random, sleep, onRetry }
      return await deliver({ url, message, signKey, signal: sending.signal }, parts)
    } catch (error) {
      sending.signal.throwIfAborted()
      throw error
    } finally {
      underWay.delete(sending)
      signal?.removeEventListener('abort', cancel)
    }
  }

  async function close(): Promise<void> {
    for (const sending of underWay) sending.abort(clientClosed())
    await (await opened)?.destroy()
  }

  return { send, close: () => (closed ??= close()) }
}

function clientClosed(): A2AError {
  return new A2AError('client_closed', 'the client is closed')
}
