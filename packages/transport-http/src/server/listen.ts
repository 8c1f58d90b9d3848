import { A2AError, errorCode, errorMessage, type Receiver } from '@a2a/core'
import { withoutBrackets } from '../loopback.ts'
import { oneLine } from '../one-line.ts'
import { withDefaults } from '../settings.ts'
import { defaultServerLimits, type ServerLimits } from './limits.ts'
import type { Listener } from './server.ts'
import { checkRoutingOptions, type RoutingOptions } from './site.ts'
import type { Certificate } from './tls.ts'

export type ListenOptions = RoutingOptions & {
  /** The default is 8002. With 0, the system picks a free port. */
  port?: number
  /** The default is 127.0.0.1. */
  host?: string
  limits?: Partial<ServerLimits>
  /** Serves HTTPS, and only that. Without it, a server with an `identity` takes both HTTP and HTTPS, under a certificate of its own. */
  tls?: Certificate
  /** Receives accept failures, and whatever the receiver or a route throws. The sender never sees it. */
  onError?(error: unknown): void
}

export const defaultAddress = Object.freeze({ host: '127.0.0.1', port: 8002 })

const causes: Record<string, string> = {
  EADDRINUSE: 'the port is already in use; choose another, or stop the program that has it',
  EACCES: 'this user may not open that port',
  EADDRNOTAVAIL: 'the address does not belong to this machine',
  ENOTFOUND: 'the host name is unknown',
  EAI_AGAIN: 'the host name could not be looked up',
  ERR_SOCKET_BAD_PORT: 'the port must be a whole number from 0 to 65535',
}

/**
 * Serves `receiver` over HTTP.
 *
 * @throws A2AError `listen_failed`, `invalid_option` or `invalid_url`.
 */
export async function listen(receiver: Receiver, options: ListenOptions = {}): Promise<Listener> {
  const { port = defaultAddress.port, tls, onError } = options
  const host = withoutBrackets(options.host ?? defaultAddress.host)
  // Node reads an empty host as every interface.
  if (host === '') throw new A2AError('listen_failed', 'cannot listen: the host is empty')
  const limits = withDefaults(defaultServerLimits, options.limits)
  const site = checkRoutingOptions(options)

  // The import is dynamic, so a program that never listens does not load node:http.
  const { startServer } = await import('./server.ts')
  try {
    return await startServer({ receiver, site, host, port, tls, limits, onError })
  } catch (cause) {
    const why = causes[errorCode(cause)] ?? oneLine(errorMessage(cause))
    throw new A2AError('listen_failed', `cannot listen on ${oneLine(host)} port ${port}: ${why}`, { cause })
  }
}
