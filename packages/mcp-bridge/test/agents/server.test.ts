import { McpServer } from '@modelcontextprotocol/server'
import { describe, expect, test } from 'vitest'
import { z } from 'zod'
import { agentsExtension } from '../../src/agents/index.ts'
import { agentMetaKey } from '../../src/agents/staleness.ts'
import { ask, billing, clients, connect, info, refund, serve, shop, support } from './harness.ts'

const get = (client, name = 'billing') => ask(client, 'agents/get', { name })
const digestOf = async (client) => (await get(client))._meta[agentMetaKey].digest
const echoing = (call, digests) => ({ ...call, _meta: { [agentMetaKey]: { name: 'billing', digests } } })
const namesIn = (items) => items.map(({ name }) => name)
const isGuest = (ctx) => ctx.http.req.headers.get('x-role') === 'guest'

describe.each(clients)('$era', (kind) => {
  const open = async (factory) => connect(kind, await serve(factory))

  test('the roster holds only cards, and the aliases answer alike', async () => {
    const client = await open(() => shop())
    expect(client.getServerCapabilities().extensions).toEqual({ 'io.modelcontextprotocol/agents': {} })
    const roster = await ask(client, 'agents/list')
    expect(roster.agents).toEqual([
      { name: 'billing', description: 'Invoices and refunds', capabilities: ['payments'] },
      { name: 'support', capabilities: ['tickets'] },
    ])
    expect(await ask(client, 'agent/list')).toEqual(roster)
    expect(await ask(client, 'agent/get', { name: 'billing' })).toEqual(await get(client))
  })

  test('tools equal those of tools/list, even in fields that differ by era', async () => {
    const tool = { title: 'Refund', outputSchema: z.array(z.string()), _meta: { 'example/cost': 0.5 } }
    const client = await open(() => {
      const mcp = shop({ tool })
      mcp.refundTool.execution = { taskSupport: 'forbidden' }
      return mcp
    })
    const { tools } = await client.listTools()
    const details = await get(client)
    expect(details.tools).toEqual(tools.slice(0, 2))
    const { instructions, modelRoutingHint } = billing
    expect(details).toMatchObject({ agent: 'billing', instructions, modelRoutingHint, cacheScope: 'private' })
  })

  test('a cursor stays good when the agents change between pages', async () => {
    let names = ['d', 'b', 'a', 'c', '审计']
    const agents = () => names.map((name) => ({ ...support, name }))
    const client = await open(() => shop({ agents, pageSize: 2 }))
    const first = await ask(client, 'agents/list')
    names = ['c', 'd', '审计']
    const second = await ask(client, 'agents/list', { cursor: first.nextCursor })
    const third = await ask(client, 'agents/list', { cursor: second.nextCursor })
    expect([first, second, third].map((page) => namesIn(page.agents))).toEqual([
      ['a', 'b'],
      ['c', 'd'],
      ['审计'],
    ])
    expect(third.nextCursor).toBeUndefined()
    await expect(ask(client, 'agents/list', { cursor: '?' })).rejects.toMatchObject({ code: -32602 })
  })

  test.each([
    [{ ttlMs: 500 }, 500],
    [{ ttlMs: 90_000 }, 60_000],
    [{}, 60_000],
    [{ ttlMs: 500, toolTtlMs: 0 }, 0],
  ])('the tool list caps the TTL: %j', async (options, ttlMs) => {
    const client = await open(() => shop(options))
    expect([await ask(client, 'agents/list'), await get(client)]).toMatchObject([{ ttlMs }, { ttlMs }])
  })

  test('a hidden agent looks like an unknown one', async () => {
    const server = await serve(() => shop({ agents: async (ctx) => (isGuest(ctx) ? [support] : [billing]) }))
    const guest = await connect(kind, server, { 'x-role': 'guest' })
    const [hidden, unknown] = await Promise.all(
      [get(guest), get(guest, 'nobody')].map((p) => p.catch((e) => e)),
    )
    expect(hidden).toMatchObject({
      code: -32602,
      data: { reason: 'agent_not_found' },
      message: unknown.message,
    })
    expect((await get(await connect(kind, server))).agent).toBe('billing')
  })

  test('middleware that hides a tool hides it here, and an agent left with none', async () => {
    const server = await serve(() => {
      const mcp = shop()
      mcp.server.use('tools/list', async (request, ctx, next) => {
        const result = await next(request, ctx)
        return isGuest(ctx)
          ? { ...result, tools: result.tools.filter(({ name }) => name !== 'lookup') }
          : result
      })
      return mcp
    })
    const guest = await connect(kind, server, { 'x-role': 'guest' })
    expect(namesIn((await get(guest)).tools)).toEqual(['refund'])
    expect(namesIn((await ask(guest, 'agents/list')).agents)).toEqual(['billing'])
    expect(namesIn((await get(await connect(kind, server))).tools)).toEqual(['refund', 'lookup'])
  })

  test('middleware on agents/get also covers its alias and the stale refusal', async () => {
    const client = await open(() => {
      const mcp = shop()
      mcp.server.use('agents/get', () => Promise.reject(new Error('not for you')))
      return mcp
    })
    await expect(ask(client, 'agent/get', { name: 'billing' })).rejects.toThrow('not for you')
    await expect(client.callTool(echoing(refund, ['stale']))).rejects.toThrow('not for you')
  })

  test('a server with its own paged tools/list is read to the end', async () => {
    const client = await open(() => {
      const mcp = new McpServer(info, { extensions: [agentsExtension({ agents: [billing] })] })
      mcp.server.registerCapabilities({ tools: {} })
      const page = (name, rest) => ({ tools: [{ name, inputSchema: { type: 'object' } }], ...rest })
      mcp.server.setRequestHandler('tools/list', ({ params }) =>
        params?.cursor ? page('refund', { ttlMs: 70 }) : page('lookup', { ttlMs: 90, nextCursor: 'more' }),
      )
      return mcp
    })
    expect(await get(client)).toMatchObject({ tools: [{ name: 'refund' }, { name: 'lookup' }], ttlMs: 70 })
  })

  test('a disabled tool is left out, and is not missing', async () => {
    const client = await open(() => {
      const mcp = shop()
      mcp.refundTool.disable()
      return mcp
    })
    expect(namesIn((await get(client)).tools)).toEqual(['lookup'])
  })

  test('an agent that names a missing tool is invalid', async () => {
    const client = await open(() => shop({ agents: [{ ...billing, tools: ['refund', 'refnud'] }] }))
    await expect(get(client)).rejects.toMatchObject({
      code: -32603,
      data: { reason: 'invalid_agent_definition' },
      message: expect.stringContaining('refnud'),
    })
  })

  test('any change to the agent or its tools is refused before the tool runs', async () => {
    const runs = []
    let change = {}
    const client = await open(() => shop({ runs, ...change }))
    const call = echoing(refund, [await digestOf(client)])
    const edited = (fields) => ({ agents: [{ ...billing, ...fields }] })
    for (change of [
      { tool: { description: 'Refund at once' } },
      { tool: { inputSchema: z.object({ order: z.string().max(9) }) } },
      { tool: { outputSchema: z.object({ version: z.string() }) } },
      { tool: { annotations: { destructiveHint: true } } },
      edited({ description: 'Refunds' }),
      edited({ capabilities: [] }),
      edited({ instructions: 'Refund freely.' }),
      edited({ modelRoutingHint: { vision: true } }),
      edited({ tools: ['refund'] }),
    ]) {
      const { _meta, tools } = await get(client)
      const current = { tools, _meta: { [agentMetaKey]: _meta[agentMetaKey] } }
      await expect(client.callTool(call)).rejects.toMatchObject({
        code: 4090,
        data: { reason: 'stale_agent_definition', current },
      })
    }
    expect(runs).toEqual([])

    change = { ttlMs: 1, agents: [billing] }
    await client.callTool(call)
    expect(runs).toEqual(['old'])
  })

  test('a call needs no echo, but a bad echo is refused', async () => {
    const runs = []
    const client = await open(() => shop({ runs }))
    const digest = await digestOf(client)
    for (const digests of [[], digest, Array(9).fill(digest)]) {
      await expect(client.callTool(echoing(refund, digests))).rejects.toThrow('Invalid _meta["a2a/agent"]')
    }
    await expect(client.callTool(echoing({ name: 'unassigned' }, [digest]))).rejects.toMatchObject({
      data: { reason: 'tool_not_in_agent' },
    })
    expect(runs).toEqual([])
    await client.callTool(refund)
    await client.callTool(echoing(refund, Array(8).fill(digest)))
    expect(runs).toHaveLength(2)
  })
})

test.each([
  [{ agents: [billing, support, billing] }, 'two agents are named "billing"'],
  [{ agents: [{ name: 'billing', tools: [] }] }, 'capabilities'],
  [{ agents: [], ttlMs: -1 }, 'ttlMs'],
  [{ agents: [], pageSize: 0 }, 'pageSize'],
])('bad options fail at once and name the cause: %#', (options, cause) => {
  expect(() => agentsExtension(options)).toThrow(cause)
})
