import type { CallToolResult, Tool } from '@modelcontextprotocol/server'
import type { z } from 'zod'

export interface RequestOptions {
  signal?: AbortSignal
  timeout?: number
}

export interface ToolCall {
  name: string
  arguments?: Record<string, unknown>
  _meta?: Record<string, unknown>
}

/** We need only this much of a connected `Client`, from `@modelcontextprotocol/client` or `@modelcontextprotocol/sdk`. */
export interface Connection {
  request(
    request: { method: string; params?: Record<string, unknown> },
    resultSchema: z.ZodType,
    options?: RequestOptions,
  ): Promise<unknown>
  callTool(params: ToolCall): Promise<unknown>
}

/** The two generations of the client take `callTool`'s options in different places. */
export function sendCall(
  client: Connection,
  call: ToolCall,
  { outputSchema: _, ...toolDefinition }: Tool,
  options?: RequestOptions,
): Promise<CallToolResult> {
  // The definition lets a 2026-07-28 client mirror arguments into headers without loading tools/list. It
  // has no output schema, because a retry may run under either of two; the server checks its own.
  const rest = 'getProtocolEra' in client ? [{ ...options, toolDefinition }] : [undefined, options]
  return Reflect.apply(client.callTool, client, [call, ...rest])
}
