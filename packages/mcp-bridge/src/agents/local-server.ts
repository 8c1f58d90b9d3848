// SDK 2.6 has no public way for a server to ask itself a question, so this file alone reaches past its
// public API. Rebuilding Tool objects instead would miss the middleware that hides tools from a caller.
import { A2AError } from '@a2a/core'
import type {
  JSONRPCRequest,
  ListToolsResult,
  McpServer,
  Result,
  ServerContext,
  Tool,
} from '@modelcontextprotocol/server'
import type { CacheHints } from './draft.ts'

const maxToolPages = 1000

interface Internals {
  _registeredTools: Record<string, unknown>
  server: {
    _cacheHints?: Record<string, Partial<CacheHints> | undefined>
    _wireCodec(): { encodeResult(method: string, result: Result): Result }
    _resolveRequestHandler(
      method: string,
    ): ((request: JSONRPCRequest, ctx: ServerContext) => Promise<Result>) | undefined
  }
}

export interface LocalServer {
  /** Returns what this caller would get for the request, after middleware and in its protocol version's format. */
  ask(method: string, params: Record<string, unknown>, ctx: ServerContext): Promise<Result>
  /** Tells whether the tool exists, even if it is disabled or hidden from the caller. */
  hasTool(name: string): boolean
  /** Reads every page of tools/list as this caller would get it now. `ttlMs` is the shortest TTL of any page. */
  listTools(ctx: ServerContext): Promise<{ tools: Map<string, Tool>; ttlMs: number }>
}

export function localServer(mcp: McpServer): LocalServer {
  const { server, _registeredTools: registered } = mcp as unknown as Internals
  if (!registered || !server._resolveRequestHandler || !server._wireCodec) {
    throw new A2AError('unsupported_sdk', 'agent discovery needs @modelcontextprotocol/server 2.6')
  }

  const ask: LocalServer['ask'] = async (method, params, ctx) => {
    const handler = server._resolveRequestHandler(method)
    if (!handler) throw new A2AError('unsupported_method', `this server does not answer ${method}`)
    const { id, _meta } = ctx.mcpReq
    const result = await handler(
      { jsonrpc: '2.0', id, method, params: { ...params, ...(_meta && { _meta }) } },
      { ...ctx, mcpReq: { ...ctx.mcpReq, method } },
    )
    return method === 'tools/list' ? server._wireCodec().encodeResult(method, result) : result
  }

  const listTools: LocalServer['listTools'] = async (ctx) => {
    // A 2025 result does not carry the server's `cacheHints` option.
    const defaultTtlMs = server._cacheHints?.['tools/list']?.ttlMs ?? 0
    const tools = new Map<string, Tool>()
    if (!mcp.server.getCapabilities().tools) return { tools, ttlMs: defaultTtlMs }

    let ttlMs = Number.POSITIVE_INFINITY
    let params = {}
    for (let pages = 0; pages < maxToolPages; pages++) {
      const page = (await ask('tools/list', params, ctx)) as ListToolsResult & Partial<CacheHints>
      for (const tool of page.tools) tools.set(tool.name, tool)
      ttlMs = Math.min(ttlMs, page.ttlMs ?? defaultTtlMs)
      if (page.nextCursor === undefined) return { tools, ttlMs }
      params = { cursor: page.nextCursor }
    }
    throw new A2AError('too_many_pages', `tools/list has more than ${maxToolPages} pages`)
  }

  return { ask, listTools, hasTool: (name) => Object.hasOwn(registered, name) }
}
