import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type McpServer,
  type ServerContext,
} from '@modelcontextprotocol/server'

/**
 * Says what the client can do, and how to ask it for input. A 2026-07-28 client states its capabilities in each request,
 * and is told to repeat its call with the answer. An earlier one stated them once, and is sent a request.
 */
export function clientCapabilities(
  { server }: McpServer,
  { mcpReq }: ServerContext,
): ClientCapabilities & { askBy: 'input_required' | 'request' } {
  const envelope: Record<string, unknown> = mcpReq.envelope ?? {}
  const perRequest = envelope[CLIENT_CAPABILITIES_META_KEY] as ClientCapabilities | undefined
  return {
    ...(perRequest ?? server.getClientCapabilities()),
    askBy: perRequest ? 'input_required' : 'request',
  }
}
