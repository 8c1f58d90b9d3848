import { A2AError, type Credentials, isA2AError } from '@a2a/core'
import { credentialHeaders, decisionHeader } from '../headers.ts'
import type { HttpRequest, HttpResponse } from '../http.ts'
import { oneLine } from '../one-line.ts'
import { describeReply, isVerdictStatus, reasonIn } from './check-reply.ts'
import { describeNetworkError, type ExchangeLimits, isTimeout, type Network, withTimeout } from './network.ts'
import { type Pairing, pairRequest } from './pairing.ts'
import { backoffMs, isRetryable, type RetryNotice, type RetryPolicy, retryAfterMs } from './retry.ts'

export type Delivery = {
  url: URL
  /** Makes the body of each attempt. Without it the request is a GET. */
  bodyAt?(nowMs: number): Uint8Array
  pairing?: Pairing
  /** The context is already encoded. */
  context?: string
  credentials?(body: Uint8Array): Promise<Credentials>
  onRecord?(record: string, body: Uint8Array): void | Promise<void>
}

export type DeliveryOptions = {
  network: Network
  limits: ExchangeLimits
  retry: RetryPolicy
  retriesTimeout: boolean
  signal: AbortSignal
  now(): number
  random(): number
  sleep(ms: number, signal: AbortSignal): Promise<void>
  onRetry?(notice: RetryNotice): void
}

/** Describes an unverified 429 reply. `retryAfterMs` is 0 if the peer named no time. */
export type RateLimit = { reason: string; retryAfterMs: number }

type Failure = {
  cause: string
  isFinal?: boolean
  askedMs?: number
  error?: unknown
  rateLimit?: RateLimit
  timeoutMs?: number
}

/** Tells a `transport_failure` that only means "not yet" from one that is a fault. */
export function rateLimitIn(error: unknown): RateLimit | undefined {
  return isA2AError(error, 'transport_failure')
    ? (error as Pick<Failure, 'rateLimit'> & Error).rateLimit
    : undefined
}

/** Gives the time that the peer was allowed, if a `transport_failure` means that it did not answer in that time. */
export function timeoutMsIn(error: unknown): number | undefined {
  return isA2AError(error, 'transport_failure')
    ? (error as Pick<Failure, 'timeoutMs'> & Error).timeoutMs
    : undefined
}

/**
 * Tries until the peer answers or the retry policy says to stop. With a pairing, the answer is verified if its
 * status is one that can carry a verdict. Any other is for the caller to refuse.
 */
export async function deliver(delivery: Delivery, options: DeliveryOptions): Promise<HttpResponse> {
  const { url } = delivery
  const { retry, signal } = options
  for (let attempt = 1; ; attempt++) {
    const outcome = await tryOnce(delivery, options)
    if (!('cause' in outcome)) return outcome

    const { cause, isFinal, askedMs = 0, error, rateLimit, timeoutMs } = outcome
    const asksTooMuch = askedMs > retry.maxRetryAfterMs
    if (isFinal || asksTooMuch || attempt >= retry.attempts) {
      const limit = asksTooMuch ? `, and we wait at most ${retry.maxRetryAfterMs / 1000} s` : ''
      const asked = askedMs > 0 ? `; the peer asks us to wait ${Math.ceil(askedMs / 1000)} s${limit}` : ''
      const attempts = attempt === 1 ? '1 attempt' : `${attempt} attempts`
      const text = `transport failure: ${url}: ${cause}${asked}; gave up after ${attempts}`
      const failure = new A2AError('transport_failure', text, error === undefined ? {} : { cause: error })
      throw Object.assign(failure, rateLimit && { rateLimit }, timeoutMs && { timeoutMs })
    }
    // The backoff is added to the peer's delay, since the peer asks every sender for the same one.
    const delayMs = askedMs + backoffMs(attempt, retry, options.random())
    options.onRetry?.({ url: url.href, attempt, cause, delayMs })
    await options.sleep(delayMs, signal)
  }
}

export function protocolViolation(url: URL, violation: string): A2AError {
  return new A2AError('protocol_violation', `peer reply violates the protocol: ${url}: ${violation}`)
}

async function tryOnce(delivery: Delivery, options: DeliveryOptions): Promise<HttpResponse | Failure> {
  const { url, pairing, context, credentials, onRecord } = delivery
  const { network, limits, signal } = options
  const nowMs = options.now()
  const plain = requestAt(delivery, nowMs)
  if (credentials) Object.assign(plain.headers, credentialHeaders(await credentials(plain.body)))
  const paired = pairing && (await pairRequest(plain, pairing, { context, nowMs }))
  const request = paired?.request ?? plain
  let response: HttpResponse
  try {
    response = await withTimeout(limits.timeoutMs, signal, (attempt, onProgress) =>
      network.exchange(request, attempt, onProgress, pairing),
    )
  } catch (error) {
    signal.throwIfAborted()
    const failure = { ...describeNetworkError(error), error }
    if (!isTimeout(error)) return failure
    return { ...failure, timeoutMs: limits.timeoutMs, isFinal: !options.retriesTimeout }
  }

  const failure = failureIn(response, options)
  const violation = !failure && paired && isVerdictStatus(response.status) && (await paired.verify(response))
  if (violation) throw protocolViolation(url, violation)
  // The record is read after the reply is verified, because the reply may bring the key that signed the record.
  const record = response.headers[decisionHeader.toLowerCase()]
  if (record !== undefined) await onRecord?.(record, plain.body)
  return failure ?? response
}

function requestAt({ url, bodyAt }: Delivery, nowMs: number): HttpRequest {
  const accept = 'application/json'
  return bodyAt
    ? { method: 'POST', url: url.href, headers: { 'content-type': accept, accept }, body: bodyAt(nowMs) }
    : { method: 'GET', url: url.href, headers: { accept }, body: new Uint8Array() }
}

function failureIn(
  { status, headers, body }: HttpResponse,
  { limits, now }: DeliveryOptions,
): Failure | undefined {
  const isTooLong = body.length > limits.maxReplyBytes
  if (isRetryable(status)) {
    const reply = { status, body: isTooLong ? new Uint8Array() : body }
    const [cause, askedMs] = [describeReply(reply), retryAfterMs(headers['retry-after'], now())]
    const rateLimit =
      status === 429 ? { reason: reasonIn(reply.body) ?? cause, retryAfterMs: askedMs } : undefined
    return { cause, askedMs, rateLimit }
  }
  if (status >= 300 && status <= 399) {
    const target = headers.location === undefined ? '' : ` to ${oneLine(headers.location, 120)}`
    return { cause: `refused to follow a redirect (HTTP ${status})${target}`, isFinal: true }
  }
  return isTooLong ? { cause: `the reply exceeds ${limits.maxReplyBytes} bytes`, isFinal: true } : undefined
}
