import { A2AError } from '@a2a/core'
import type { ServerContext, ServerExtension } from '@modelcontextprotocol/server'
import { z } from 'zod'
import { type Agent, checkAgents } from './agent.ts'
import { type Catalogue, getAgent, listAgents } from './catalogue.ts'
import { aliases, type CacheHints, extensionId, getParams, listParams, methods } from './draft.ts'
import { guardCalls } from './guard.ts'
import { localServer } from './local-server.ts'

export interface AgentsOptions {
  /** A function is asked on every request, so it can filter by caller or change its answer. */
  agents: readonly Agent[] | ((ctx: ServerContext) => readonly Agent[] | Promise<readonly Agent[]>)
  /**
   * Callers may cache agents for this long. The tool list's TTL is both the default and the cap, and that is 0 unless
   * the server has `cacheHints: { 'tools/list': { ttlMs } }`.
   */
  ttlMs?: number
  /** The default is `private`. Choose `public` only if every caller gets the same agents and tools. */
  cacheScope?: CacheHints['cacheScope']
  /** The default is 100. */
  pageSize?: number
}

const optionsSchema = z.object({
  ttlMs: z.int().min(0).default(Number.MAX_SAFE_INTEGER),
  cacheScope: z.enum(['public', 'private']).default('private'),
  pageSize: z.int().min(1).default(100),
})

/** Adds agent discovery through a McpServer's `extensions` option. It keeps no state, so servers can share one. */
export function agentsExtension({ agents, ...options }: AgentsOptions): ServerExtension {
  const parsed = optionsSchema.safeParse(options)
  if (!parsed.success) {
    throw new A2AError('invalid_option', `invalid agent options: ${z.prettifyError(parsed.error)}`)
  }
  const { ttlMs, cacheScope, pageSize } = parsed.data
  const source = typeof agents === 'function' ? agents : checkAgents(agents)

  return {
    id: extensionId,
    // We do not advertise `listChanged`: SDK 2.6 drops the filter with which a client would subscribe.
    setup(extension) {
      const local = localServer(extension.mcp)

      async function catalogueFor(ctx: ServerContext): Promise<Catalogue> {
        const agents = typeof source === 'function' ? checkAgents(await source(ctx)) : source
        // The tools are read last, so that they are as fresh as possible when the call is admitted.
        const listed = await local.listTools(ctx)
        const hints = { ttlMs: Math.min(ttlMs, listed.ttlMs), cacheScope }
        return { agents, tools: listed.tools, hasTool: local.hasTool, hints }
      }

      extension.setRequestHandler(methods.list, { params: listParams }, async ({ cursor }, ctx) =>
        listAgents(await catalogueFor(ctx), cursor, pageSize),
      )
      extension.setRequestHandler(methods.get, { params: getParams }, async ({ name }, ctx) =>
        getAgent(await catalogueFor(ctx), name),
      )
      for (const [alias, method] of Object.entries(aliases)) {
        // An alias is forwarded, so that it cannot bypass middleware on the plural name.
        extension.setRequestHandler(alias, { params: z.looseObject({}) }, (params, ctx) =>
          local.ask(method, params, ctx),
        )
      }
      extension.use('tools/call', guardCalls(local))
    },
  }
}
