import { A2AError, type Receiver } from '@a2a/core'
import { isLoopbackHost, type Listener, listen, type ServerLimits } from '@a2a/transport-http'
import type { Parts } from './parts.ts'

export type ListenOptions = {
  /** Default 8002; 0 picks a free one. */
  port?: number
  /** Default 127.0.0.1. Any address beyond loopback needs a `signKey`, or `allowAnonymous`. */
  host?: string
  allowAnonymous?: boolean
  limits?: Partial<ServerLimits>
}

export async function serve(
  { settings, log }: Parts,
  receiver: Receiver,
  { allowAnonymous, ...address }: ListenOptions = {},
): Promise<Listener> {
  if (address.host !== undefined && !isLoopbackHost(address.host) && !settings.signKey && !allowAnonymous) {
    const message = `${address.host} can be reached from other machines: set a signing key, or allow anonymous senders`
    throw new A2AError('unprotected_address', message)
  }
  return listen(receiver, { ...address, onError: (err) => log.error({ err }, 'request failed') })
}
