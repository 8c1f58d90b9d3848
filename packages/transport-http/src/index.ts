/// <reference types="node" preserve="true" />

export { type CheckedReply, checkReply, type PeerReply } from './client/check-reply.ts'
export {
  type CallOptions,
  type Client,
  type ClientOptions,
  createClient,
  type RequestOptions,
  type SendOptions,
} from './client/client.ts'
export { type RateLimit, rateLimitIn } from './client/deliver.ts'
export type { Exchange } from './client/network.ts'
export type { Pairing } from './client/pairing.ts'
export { defaultRetryPolicy, type RetryNotice, type RetryPolicy } from './client/retry.ts'
export { maxContextBytes } from './context.ts'
export type { HttpRequest, HttpResponse, ReceivedHeaders } from './http.ts'
export { isLoopbackHost } from './loopback.ts'
export { messagePath } from './paths.ts'
export { createHandler, type HandlerOptions } from './server/handler.ts'
export { defaultServerLimits, type ServerLimits } from './server/limits.ts'
export { type Certificate, type Listener, type ListenOptions, listen } from './server/listen.ts'
export type { Route, RouteReply, Served, Site } from './server/site.ts'
export { messageUrl, normalBaseUrl } from './urls.ts'
