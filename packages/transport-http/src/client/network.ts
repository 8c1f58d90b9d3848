import { A2AError, errorCode, errorMessage } from '@a2a/core'
import { flattenHeaders, type HttpRequest, type HttpResponse } from '../http.ts'
import { oneLine } from '../one-line.ts'
import type { Pin } from './pin.ts'

/** Carries one request and brings its reply. A throw counts as a failure of the network. */
export type Exchange = (request: HttpRequest, signal: AbortSignal) => Promise<HttpResponse>

export type Network = {
  /** It calls `onProgress` for each `progressBytes` of the reply. */
  exchange(
    request: HttpRequest,
    signal: AbortSignal,
    onProgress: () => void,
    pin?: Pin,
  ): Promise<HttpResponse>
  close?(): Promise<void>
}

export type ExchangeLimits = { timeoutMs: number; maxReplyBytes: number }

/** So much of a reply earns a peer its time again. A slow link then gets through, and a drip of bytes does not. */
const progressBytes = 65_536

const timeoutCodes = new Set(['reply_timeout', 'UND_ERR_CONNECT_TIMEOUT'])

const causes: Record<string, string> = {
  ECONNREFUSED: 'connection refused',
  ECONNRESET: 'the peer reset the connection',
  EPIPE: 'the peer closed the connection',
  UND_ERR_SOCKET: 'the peer closed the connection',
  ENOTFOUND: 'the host name is unknown',
  EAI_AGAIN: 'the host name could not be looked up',
  ERR_SSL_WRONG_VERSION_NUMBER: 'the peer does not speak TLS',
}

// Node passes on OpenSSL's names for the ways in which a certificate can fail.
const certificateCodes =
  /^(?:CERT_|UNABLE_TO_|ERR_TLS_CERT_)|SELF_SIGNED_CERT|^(?:INVALID_CA|INVALID_PURPOSE|PATH_LENGTH_EXCEEDED)$/
const unknownAuthorityCodes = /^UNABLE_TO_(?:GET_ISSUER|VERIFY_LEAF)|SELF_SIGNED_CERT/

/** The network follows no redirect, and stops reading a reply as soon as it exceeds the limit. */
export async function openNetwork(limits: ExchangeLimits, ca?: string | Buffer): Promise<Network> {
  // The import is dynamic, so a program that never sends does not load undici.
  const { Agents } = await import('./agents.ts')
  const agents = new Agents({ timeout: limits.timeoutMs, ca })

  const exchange: Network['exchange'] = async ({ method, url, headers, body }, signal, onProgress, pin) => {
    const target = new URL(url)
    const { origin, pathname: path } = target
    const response = await agents
      .agentFor(target, pin)
      .request({ origin, path, method, headers, body, signal })
    const chunks: Uint8Array[] = []
    let length = 0
    for await (const chunk of response.body as AsyncIterable<Uint8Array>) {
      chunks.push(chunk)
      if ((length % progressBytes) + chunk.length >= progressBytes) onProgress()
      length += chunk.length
      // Leaving the loop closes the connection.
      if (length > limits.maxReplyBytes) break
    }
    return {
      status: response.statusCode,
      headers: flattenHeaders(response.headers),
      body: Buffer.concat(chunks),
    }
  }
  return { exchange, close: () => agents.destroy() }
}

/** Wraps the caller's replacement for the network, which may spell header names in any case. */
export function networkFromExchange(exchange: Exchange): Network {
  return {
    async exchange(request, signal) {
      const { status, headers, body } = await exchange(
        { ...request, headers: { ...request.headers } },
        signal,
      )
      return { status, headers: flattenHeaders(headers), body }
    },
  }
}

/** Bounds one exchange in time, from connecting to the reply's last byte. The time starts again at `onProgress`. */
export async function withTimeout(
  timeoutMs: number,
  signal: AbortSignal,
  run: (signal: AbortSignal, onProgress: () => void) => Promise<HttpResponse>,
): Promise<HttpResponse> {
  signal.throwIfAborted()
  const attempt = new AbortController()
  const cancel = (): void => attempt.abort(signal.reason)
  signal.addEventListener('abort', cancel)
  const timer = setTimeout(
    () => attempt.abort(new A2AError('reply_timeout', `no complete reply within ${timeoutMs / 1000} s`)),
    timeoutMs,
  )
  try {
    // undici does not heed the signal while it is still connecting.
    return await Promise.race([aborted(attempt.signal), run(attempt.signal, () => timer.refresh())])
  } finally {
    clearTimeout(timer)
    signal.removeEventListener('abort', cancel)
  }
}

export const isTimeout = (error: unknown): boolean => timeoutCodes.has(errorCode(error))

export function describeNetworkError(error: unknown): { cause: string; isFinal?: boolean } {
  const code = errorCode(error)
  const route =
    error instanceof Error && 'isProxied' in error ? ', through the proxy in HTTPS_PROXY or HTTP_PROXY' : ''
  const cause = (causes[code] ?? (oneLine(errorMessage(error)) || code)) + route
  if (!certificateCodes.test(code)) return { cause }
  const advice = unknownAuthorityCodes.test(code) ? ' (NODE_EXTRA_CA_CERTS can name a private authority)' : ''
  return { cause: `the peer's TLS certificate is not trusted: ${cause}${advice}`, isFinal: true }
}

function aborted(signal: AbortSignal): Promise<never> {
  return new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)))
}
