import { A2AError, type Receiver } from '@a2a/core'
import {
  isLoopbackHost,
  type Listener,
  listen,
  type Route,
  type RoutingOptions,
  type ServerLimits,
} from '@a2a/transport-http'
import { actors } from '../context/actors.ts'
import type { Services, Uses } from '../context/services.ts'
import { enforcesAuthority } from '../model/authority/enforce.ts'
import type { Worker } from '../model/commitments/worker.ts'
import { currentPeers } from '../model/peers/known-peers.ts'
import { authorityRoutes } from './authority-routes.ts'
import { jobRoutes } from './job-routes.ts'
import { networkRoutes } from './network-routes.ts'
import { recordsRoute } from './records-route.ts'

export type ListenOptions = {
  /** The default is 8002, and 0 picks a free port. */
  port?: number
  /** The default is 127.0.0.1. Any address beyond loopback needs a `signKey`, a trusted root, a peer, an invite, or `allowAnonymous`. */
  host?: string
  /** Hears anonymous senders from other machines, and through a proxy. The default is the peer's. A `signKey` overrides it. */
  allowAnonymous?: boolean
  /** This is a certificate chain and its key, in PEM. Without one, the port takes HTTP, and HTTPS under the peer's own key. */
  tls?: { cert: string | Buffer; key: string | Buffer }
  /** Adds routes, such as a bridge's. They get the receiver that applies this address's rules, which needs each request's `isLocal`. */
  routes?(receiver: Receiver): Route[] | Promise<Route[]>
  limits?: Partial<ServerLimits>
}

export const isExposed = (host: string | undefined): boolean => host !== undefined && !isLoopbackHost(host)

/** Every address of one peer shares these. */
export type SiteOptions = Pick<RoutingOptions, 'isReady' | 'onServed'> & { jobWorker: Worker | undefined }

export function siteFor(
  services: Services,
  { jobWorker, ...hooks }: SiteOptions,
  moreRoutes: Route[] = [],
): RoutingOptions & { onError(error: unknown): void } {
  return {
    ...hooks,
    routes: [
      ...networkRoutes(services),
      ...authorityRoutes(services),
      recordsRoute(services),
      ...jobRoutes(services, jobWorker),
      ...moreRoutes,
    ],
    identity: services.keyring.current,
    publicUrl: services.settings.publicUrl,
    onError: (err) => services.log.error({ err }, 'request failed'),
  }
}

export async function serve(
  services: Services,
  { receiver, ...service }: SiteOptions & { receiver: Receiver },
  { allowAnonymous = services.settings.allowAnonymous, routes, ...address }: ListenOptions = {},
): Promise<Listener> {
  const isGuarded = services.settings.signKey !== undefined || enforcesAuthority(services)
  if (isExposed(address.host) && !isGuarded && !allowAnonymous && !(await expectsPeers(services))) {
    const message = `${address.host} can be reached from other machines: set a signing key, invite a peer first, or allow anonymous senders`
    throw new A2AError('unprotected_address', message)
  }
  // A key file that cannot be read should stop the start, and not each request.
  services.keyring.current()
  return listen(receiver, { ...address, ...siteFor(services, service, await routes?.(receiver)) })
}

function expectsPeers(services: Uses<'transact'>): Promise<boolean> {
  return services.transact(
    actors.local,
    async (write) => (await currentPeers(write)).length > 0 || write.tx.invites.anyUnexpired(write.nowMs),
  )
}
