import { A2AError, type AbsorptionResult, type Ack, type JsonObject } from '@a2a/core'
import type { Dispatcher } from 'undici'
import { oneLine } from '../one-line.ts'
import { checkReply, describeReply, type PeerReply } from './check-reply.ts'
import { seal } from './outgoing.ts'
import { describeNetworkError, type HttpResponse, type PostLimits, post } from './post.ts'
import { backoffMs, isRetryable, type RetryNotice, type RetryPolicy, retryAfterMs } from './retry.ts'

export type Delivery = { url: URL; message: JsonObject; signKey?: string; signal: AbortSignal }

export type DeliveryParts = {
  dispatcher: Dispatcher
  limits: PostLimits
  retry: RetryPolicy
  now(): number
  random(): number
  sleep(ms: number, signal: AbortSignal): Promise<void>
  onRetry?(notice: RetryNotice): void
}

type Failure = { cause: string; isFinal?: boolean; askedMs?: number; error?: unknown }

/** Tries until the peer gives its verdict or the retry policy says to stop. */
export async function deliver(delivery: Delivery, parts: DeliveryParts): Promise<AbsorptionResult | Ack> {
  const { url, message, signKey, signal } = delivery
  const { retry } = parts
  for (let attempt = 1; ; attempt++) {
    const outcome = await tryOnce(delivery, parts)
    if (!('cause' in outcome)) {
      const checked = checkReply(message, outcome, signKey)
      if (checked.violation === undefined) return checked.message
      throw new A2AError(
        'protocol_violation',
        `peer reply violates the protocol: ${url}: ${checked.violation}`,
      )
    }

    const { cause, isFinal, askedMs = 0, error } = outcome
    const asksTooMuch = askedMs > retry.maxRetryAfterMs
    if (isFinal || asksTooMuch || attempt >= retry.attempts) {
      const limit = asksTooMuch ? `, and we wait at most ${retry.maxRetryAfterMs / 1000} s` : ''
      const asked = askedMs > 0 ? `; the peer asks us to wait ${Math.ceil(askedMs / 1000)} s${limit}` : ''
      const attempts = attempt === 1 ? '1 attempt' : `${attempt} attempts`
      const text = `transport failure: ${url}: ${cause}${asked}; gave up after ${attempts}`
      throw new A2AError('transport_failure', text, error === undefined ? undefined : { cause: error })
    }
    // Added to what the peer asks, since it asks the same of every sender.
    const delayMs = askedMs + backoffMs(attempt, retry, parts.random())
    parts.onRetry?.({ url: url.href, attempt, cause, delayMs })
    await parts.sleep(delayMs, signal)
  }
}

async function tryOnce(
  { url, message, signKey, signal }: Delivery,
  { dispatcher, limits, now }: DeliveryParts,
): Promise<PeerReply | Failure> {
  const sealed = seal(message, signKey, now())
  let response: HttpResponse
  try {
    response = await post(dispatcher, { url, body: sealed, signal }, limits)
  } catch (error) {
    signal.throwIfAborted()
    return { cause: describeNetworkError(error), error }
  }

  const { status, body, location, retryAfter } = response
  if (isRetryable(status)) {
    const cause = describeReply({ status, body: body ?? new Uint8Array() })
    return { cause, askedMs: retryAfterMs(retryAfter, now()) }
  }
  if (status >= 300 && status <= 399) {
    const target = location === undefined ? '' : ` to ${oneLine(location, 120)}`
    return { cause: `refused to follow a redirect (HTTP ${status})${target}`, isFinal: true }
  }
  if (body === undefined) return { cause: `the reply exceeds ${limits.maxReplyBytes} bytes`, isFinal: true }
  return { status, body }
}
