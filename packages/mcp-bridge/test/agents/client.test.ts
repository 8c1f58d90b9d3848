import { inputRequired, McpServer, ProtocolError } from '@modelcontextprotocol/server'
import { describe, expect, test, vi } from 'vitest'
import { z } from 'zod'
import { agentsClient } from '../../src/agents/index.ts'
import { billing, clients, connect, info, refund, serve, shop, support } from './harness.ts'

async function open(kind, factory) {
  const server = await serve(factory)
  const client = await connect(kind, server)
  const clock = { ms: 0 }
  const onChange = vi.fn()
  const agents = agentsClient(client, { onChange, now: () => clock.ms })
  return { client, agents, clock, onChange, sent: () => server.seen.splice(0) }
}

const changed = { version: 'new', tool: { description: 'Refund at once' } }

describe.each(clients)('$era', (kind) => {
  test('a host gets every card, and the tools of one agent only', async () => {
    const { agents, sent } = await open(kind, () => shop({ pageSize: 1 }))
    expect(await agents.list()).toMatchObject([{ name: 'billing' }, { name: 'support' }])
    const agent = await agents.load('support')
    expect(agent.tools).toMatchObject([{ name: 'lookup' }])
    await agents.callTool(agent, { name: 'lookup' })
    await expect(agents.callTool(agent, refund)).rejects.toMatchObject({ code: 'tool_not_in_agent' })
    expect(sent()).toEqual(['agents/list', 'agents/list', 'agents/get', 'tools/call'])
  })

  test('the roster and the details expire separately, and are handed out as copies', async () => {
    const { agents, clock, sent } = await open(kind, () => shop({ ttlMs: 1000 }))
    const sentAt = async (ms) => {
      clock.ms = ms
      expect((await agents.list()).splice(0)).toHaveLength(2)
      expect((await agents.load('billing')).tools.splice(0)).toHaveLength(2)
      return sent()
    }
    await agents.list()
    expect(await sentAt(400)).toEqual(['agents/list', 'agents/get'])
    expect(await sentAt(999)).toEqual([])
    expect(await sentAt(1000)).toEqual(['agents/list'])
    expect(await sentAt(1400)).toEqual(['agents/get'])
  })

  test('a change ends the TTL early', async () => {
    let options = {}
    const { agents, onChange, sent } = await open(kind, () => shop(options))
    await agents.list()
    const previous = await agents.load('billing')
    options = changed
    sent()
    expect((await agents.callTool(previous, refund)).content[0].text).toBe('new')
    const current = await agents.load('billing')
    await agents.list()
    expect(current.tools[0].description).toBe('Refund at once')
    expect(onChange.mock.calls).toEqual([[{ call: refund, previous, current }]])
    expect(sent()).toEqual(['tools/call', 'tools/call', 'agents/list'])
  })

  test('a host can decline the retry, even when the cache already holds the new definition', async () => {
    const runs = []
    let options = {}
    const { agents, clock, onChange } = await open(kind, () => shop({ runs, ...options }))
    const previous = await agents.load('billing')
    options = changed
    clock.ms = 60_000
    await agents.load('billing')
    onChange.mockResolvedValue(false)
    await expect(agents.callTool(previous, refund)).rejects.toMatchObject({ code: 'stale_agent_definition' })
    expect(runs).toEqual([])
  })

  test('an agent that leaves the roster leaves the cache', async () => {
    let roster = [billing, support]
    const { agents, sent } = await open(kind, () => shop({ agents: () => roster }))
    await agents.load('billing')
    roster = [support]
    await agents.list()
    sent()
    await expect(agents.load('billing')).rejects.toMatchObject({ code: 'agent_not_found' })
    expect(sent()).toEqual(['agents/get', 'agents/get'])
  })

  test('an invalid agent is not asked for again', async () => {
    const { agents, sent } = await open(kind, () => shop({ agents: [{ ...billing, tools: ['none'] }] }))
    await expect(agents.load('billing')).rejects.toMatchObject({
      data: { reason: 'invalid_agent_definition' },
    })
    expect(sent()).toEqual(['agents/get'])
  })

  test('an error that looks like a refusal, but follows the run, is not retried', async () => {
    const runs = []
    const { agents } = await open(kind, () => {
      const mcp = shop({ runs })
      mcp.server.use('tools/call', async (request, ctx, next) => {
        await next(request, ctx)
        throw new ProtocolError(-32602, 'from a server behind this one', { reason: 'agent_not_found' })
      })
      return mcp
    })
    await expect(agents.callTool(await agents.load('billing'), refund)).rejects.toMatchObject({
      data: { reason: 'agent_changed_mid_call' },
    })
    expect(runs).toEqual(['old'])
  })

  test('header arguments, _meta and request options all get through', async () => {
    const metas = []
    const inputSchema = z.object({ order: z.string().meta({ 'x-mcp-header': 'Order' }) })
    const { agents, sent } = await open(kind, () => {
      const mcp = shop({ tool: { inputSchema } })
      mcp.server.use('tools/call', (request, ctx, next) => {
        metas.push(ctx.mcpReq._meta)
        return next(request, ctx)
      })
      return mcp
    })
    const agent = await agents.load('billing')
    await agents.callTool(agent, { ...refund, _meta: { 'example/ticket': 7 } })
    await expect(agents.callTool(agent, refund, { signal: AbortSignal.abort() })).rejects.toThrow(/abort/i)
    expect(metas).toMatchObject([{ 'example/ticket': 7 }])
    expect(sent()).toEqual(['agents/get', 'tools/call'])
  })

  test('a server with only the draft is used without an echo, and its endless roster is cut off', async () => {
    const { agents } = await open(kind, () => {
      const mcp = new McpServer(info)
      const answer = (method, result) =>
        mcp.server.setRequestHandler(method, { params: z.object({}) }, () => result)
      answer('agents/list', { agents: [], nextCursor: 'again' })
      answer('agents/get', { agent: 'plain', tools: [{ name: 'keys', inputSchema: { type: 'object' } }] })
      mcp.registerTool('keys', {}, (ctx) => ({
        content: [{ type: 'text', text: Object.keys(ctx.mcpReq._meta ?? {}).join() }],
      }))
      return mcp
    })
    expect((await agents.callTool(await agents.load('plain'), { name: 'keys' })).content[0].text).toBe('')
    await expect(agents.list()).rejects.toMatchObject({ code: 'too_many_pages' })
  })
})

test('a change while the user is being asked does not start the call again', async () => {
  let instructions = 'Ask first.'
  const confirm = vi.fn(() => {
    const sure = inputRequired.elicit({
      message: 'Sure?',
      requestedSchema: { type: 'object', properties: {} },
    })
    return inputRequired({ inputRequests: { sure } })
  })
  const { client, agents } = await open(clients[2], () => {
    const mcp = shop({ agents: [{ ...billing, instructions, tools: ['confirm'] }] })
    mcp.registerTool('confirm', {}, confirm)
    return mcp
  })
  client.setRequestHandler('elicitation/create', () => {
    instructions = 'Ask twice.'
    return { action: 'accept', content: {} }
  })
  await expect(agents.callTool(await agents.load('billing'), { name: 'confirm' })).rejects.toMatchObject({
    data: { reason: 'agent_changed_mid_call' },
  })
  expect(confirm).toHaveBeenCalledOnce()
})

test('a newly required header fails one call, and the next load has it', async () => {
  const runs = []
  let tool = {}
  const { agents } = await open(clients[2], () => shop({ runs, tool }))
  const previous = await agents.load('billing')
  tool = { inputSchema: z.object({ order: z.string().meta({ 'x-mcp-header': 'Order' }) }) }
  await expect(agents.callTool(previous, refund)).rejects.toMatchObject({ code: -32020 })
  await agents.callTool(await agents.load('billing'), refund)
  expect(runs).toHaveLength(1)
})
