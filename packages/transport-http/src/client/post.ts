import { errorMessage } from '@a2a/core'
import type { Dispatcher } from 'undici'
import { errorCode } from '../error-code.ts'
import { oneLine } from '../one-line.ts'

export type PostLimits = { timeoutMs: number; maxReplyBytes: number }

/** `body` is missing if it was over the limit. */
export type HttpResponse = { status: number; retryAfter?: string; location?: string; body?: Uint8Array }

const causes: Record<string, string> = {
  ECONNREFUSED: 'connection refused',
  ECONNRESET: 'the peer reset the connection',
  EPIPE: 'the peer closed the connection',
  UND_ERR_SOCKET: 'the peer closed the connection',
  ENOTFOUND: 'the host name is unknown',
  EAI_AGAIN: 'the host name could not be looked up',
  ERR_SSL_WRONG_VERSION_NUMBER: 'the peer does not speak TLS',
}

export async function openDispatcher({ timeoutMs }: PostLimits): Promise<Dispatcher> {
  // Loaded here, so that a program that never sends does not pay for undici.
  const { Agent } = await import('undici')
  // Its own limits restart with every byte, so a dripping reply would outlast them. `post` keeps the time.
  return new Agent({ headersTimeout: 0, bodyTimeout: 0, connect: { timeout: timeoutMs } })
}

/** One request, bounded in time from connecting to the reply's last byte. It follows no redirect. */
export async function post(
  dispatcher: Dispatcher,
  { url, body, signal }: { url: URL; body: Uint8Array; signal: AbortSignal },
  { timeoutMs, maxReplyBytes }: PostLimits,
): Promise<HttpResponse> {
  signal.throwIfAborted()
  const attempt = new AbortController()
  const cancel = (): void => attempt.abort(signal.reason)
  signal.addEventListener('abort', cancel)
  const timer = setTimeout(
    () => attempt.abort(new Error(`no complete reply within ${timeoutMs / 1000} s`)),
    timeoutMs,
  )
  try {
    const response = dispatcher.request({
      origin: url.origin,
      path: url.pathname,
      method: 'POST',
      headers: { 'content-type': 'application/json', accept: 'application/json' },
      body,
      signal: attempt.signal,
    })
    // undici does not heed the signal while it is still connecting.
    return await Promise.race([response.then((head) => read(head, maxReplyBytes)), aborted(attempt.signal)])
  } finally {
    clearTimeout(timer)
    signal.removeEventListener('abort', cancel)
  }
}

export function describeNetworkError(error: unknown): string {
  const code = errorCode(error)
  return causes[code] ?? (oneLine(errorMessage(error)) || code)
}

async function read(response: Dispatcher.ResponseData, maxBytes: number): Promise<HttpResponse> {
  const header = (name: string): string | undefined => [response.headers[name]].flat()[0]
  const head = {
    status: response.statusCode,
    retryAfter: header('retry-after'),
    location: header('location'),
  }
  const chunks: Uint8Array[] = []
  let length = 0
  for await (const chunk of response.body as AsyncIterable<Uint8Array>) {
    length += chunk.length
    // Leaving the loop closes the connection.
    if (length > maxBytes) return head
    chunks.push(chunk)
  }
  return { ...head, body: Buffer.concat(chunks) }
}

function aborted(signal: AbortSignal): Promise<never> {
  return new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)))
}
