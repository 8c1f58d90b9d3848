/** What a client can hold or grow. The body limit is not here, because the protocol fixes it. */
export type ServerLimits = {
  /** Time to send a whole request, counted from connecting or, after a reply, from its first byte. Then 408. */
  requestTimeoutMs: number
  /** Time that a connection may stay silent after a reply. Then it is closed. */
  keepAliveMs: number
  /** Time for which we discard what a refused client still sends, so that it can read the refusal. */
  drainMs: number
  /** When full, the connection that has waited longest makes room. If all are being answered, 503. */
  maxConnections: number
  /** Requests on one connection whose replies have not left yet. Then 503. */
  maxPipelinedRequests: number
  /** The request line and the headers together. Then 400. */
  maxHeaderBytes: number
}

export const defaultServerLimits: Readonly<ServerLimits> = {
  requestTimeoutMs: 10_000,
  keepAliveMs: 5_000,
  drainMs: 2_000,
  maxConnections: 1024,
  maxPipelinedRequests: 32,
  maxHeaderBytes: 16_384,
}
