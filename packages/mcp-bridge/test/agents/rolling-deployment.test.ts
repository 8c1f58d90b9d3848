import { describe, expect, test } from 'vitest'
import { z } from 'zod'
import { agentsClient } from '../../src/agents/index.ts'
import { billing, clients, connect, refund, serve, shop, support } from './harness.ts'

const orders = (length) =>
  length === 0 ? [[]] : orders(length - 1).flatMap((rest) => ['old', 'new'].map((first) => [first, ...rest]))

/** Stateless servers behind one address, with no notifications. The test says which answers each request. */
async function deploy(kind, versions) {
  let queue = []
  let log = []
  const server = await serve(() => {
    const version = queue.shift() ?? 'old'
    return shop({ version, runs: { push: () => log.push(`ran ${version}`) }, ...versions[version] })
  })
  const client = await connect(kind, server)

  return async (order, call = refund) => {
    queue = [...order]
    log = []
    server.seen.length = 0
    const agents = agentsClient(client, {
      onChange: ({ current }) => log.push(current ? 'told' : 'told gone'),
    })
    await agents
      .load('billing')
      .then((agent) => agents.callTool(agent, call))
      .catch((error) => log.push(error.code))
    return { log, requests: server.seen.length }
  }
}

describe.each(clients)('$era', (kind) => {
  test('a changed tool runs once in every order, and only after the host has seen its version', async () => {
    const tool = {
      inputSchema: z.object({ order: z.string(), reason: z.string().optional() }),
      outputSchema: z.object({ version: z.string() }),
    }
    const run = await deploy(kind, { new: { tool } })
    for (const order of orders(3)) {
      const [load, call, retry] = order
      expect(await run(order), order.join()).toEqual(
        load === call
          ? { log: [`ran ${call}`], requests: 2 }
          : { log: ['told', `ran ${retry}`], requests: 3 },
      )
    }
  })

  test.each([
    ['an argument', { inputSchema: z.object({ order: z.string(), dryRun: z.boolean().optional() }) }, {}],
    ['the tool', {}, { agents: [{ ...billing, tools: ['lookup'] }] }],
  ])('a call never runs on the version that lacks %s', async (_, tool, old) => {
    const run = await deploy(kind, { old, new: { tool } })
    const dryRun = { name: 'refund', arguments: { order: 'A1', dryRun: true } }
    for (const [call, retry] of orders(2)) {
      const afterRefusal = ['told', retry === 'new' ? 'ran new' : 'stale_agent_definition']
      const { log } = await run(['new', call, retry], dryRun)
      expect(log, `${call},${retry}`).toEqual(call === 'new' ? ['ran new'] : afterRefusal)
    }
  })

  test('an agent that only the old version has is called whenever an attempt reaches that version', async () => {
    const run = await deploy(kind, { new: { agents: [support] } })
    for (const loads of [['old'], ['new', 'old']]) {
      for (const [call, refetch, retry] of orders(3)) {
        const order = [...loads, call, refetch, retry]
        const told = refetch === 'new' ? ['told gone'] : []
        expect(await run(order), order.join()).toEqual(
          call === 'old'
            ? { log: ['ran old'], requests: loads.length + 1 }
            : { log: [...told, retry === 'old' ? 'ran old' : 'agent_not_found'], requests: order.length },
        )
      }
    }
    expect(await run(['new', 'new'])).toEqual({ log: ['agent_not_found'], requests: 2 })
  })

  test('a third version on the retry is an error, not a loop', async () => {
    const run = await deploy(kind, { new: { tool: { title: 'New' } }, newer: { tool: { title: 'Newer' } } })
    expect(await run(['old', 'new', 'newer'])).toEqual({
      log: ['told', 'stale_agent_definition'],
      requests: 3,
    })
  })
})
