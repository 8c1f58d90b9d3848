import {
  createAuthorizer,
  delegateGrant,
  describeChain,
  issueGrant,
  revokeGrant,
  rootOf,
} from '@a2a/authority'
import { generateIdentity } from '@a2a/crypto'
import { inputRequired, inputResponse, McpServer } from '@modelcontextprotocol/server'
import { describe, expect, test } from 'vitest'
import { z } from 'zod'
import { agentsExtension } from '../../src/agents/index.ts'
import { allowOf, authorityExtension, authorityIn, withAuthority } from '../../src/authority/index.ts'
import { clients, connect, info, serve } from '../agents/harness.ts'

const [person, planner, worker, stranger] = Array.from({ length: 4 }, generateIdentity)
const audience = 'urn:shop'
const limits = { amount: { kind: 'range', max: 100 }, '*': { kind: 'anything' } }
const actions = { refund: limits, confirm: limits, gone: {} }
const root = await issueGrant({ issuer: person, holder: planner, actions, workflow: 'order-17' })
const chain = await delegateGrant({ chain: root, issuer: planner, holder: worker })

const signed = (name, args, options = {}) =>
  withAuthority({ name, arguments: args }, { chain, holder: worker, audience, ...options })
const codeOf = (result) => authorityIn(result).refusal?.code

/** `log` gathers decisions and runs in their order. A record is its decision's place there. */
async function shop(era, options = {}) {
  const log = []
  const clock = { aheadMs: 0 }
  const now = () => Date.now() + clock.aheadMs
  const authorizer = createAuthorizer({ roots: [rootOf(person), rootOf(stranger)], audience, now })
  async function onDecision({ outcome, code }) {
    await new Promise(setImmediate)
    return `record ${log.push(code ?? outcome)}`
  }
  const extensions = [
    agentsExtension({ agents: [] }),
    authorityExtension({ authorizer, onDecision, now, ...options }),
  ]
  const inputSchema = z.object({ amount: z.number() })
  const say = (text) => ({ content: [{ type: 'text', text }], _meta: { 'shop/till': 3 } })
  const server = await serve(() => {
    const mcp = new McpServer(info, { extensions })
    mcp.registerTool('refund', { inputSchema }, ({ amount }, ctx) => {
      log.push('ran')
      return say(`${amount} for ${allowOf(ctx).grant.workflow}`)
    })
    mcp.registerTool('confirm', { inputSchema }, (_, { mcpReq }) => {
      if (mcpReq.requestState() !== undefined) {
        return say(`${mcpReq.requestState()}: ${inputResponse(mcpReq.inputResponses, 'sure').action}`)
      }
      const sure = inputRequired.elicit({ message: 'Sure?', requestedSchema: z.object({}) })
      return inputRequired({ inputRequests: { sure }, requestState: 'asked' })
    })
    return mcp
  })
  return { client: await connect(era, server), log, clock, authorizer }
}

describe.each(clients)('$era', (era) => {
  test('a call runs only with its own grant and proof, after its decision is recorded', async () => {
    const { client, log } = await shop(era)
    const call = await signed('refund', { amount: 20 })
    const refusals = [
      await client.callTool({ ...call, _meta: {} }),
      await client.callTool({ ...call, _meta: { ...call._meta, 'a2a/grant': { deep: [] } } }),
      await client.callTool({ ...call, arguments: { amount: 21 } }),
      await client.callTool(await signed('refund', { amount: 20 }, { audience: 'urn:other' })),
    ]
    expect(await client.callTool(call)).toMatchObject({
      content: [{ text: '20 for order-17' }],
      _meta: { 'a2a/decision': 'record 5', 'shop/till': 3 },
    })
    refusals.push(await client.callTool(call))

    const codes = ['no_grant', 'malformed', 'arguments_altered', 'wrong_audience']
    expect(log).toEqual([...codes, 'allow', 'ran', 'proof_reused'])
    for (const refusal of refusals) {
      const { record, refusal: why } = authorityIn(refusal)
      expect(log[record.split(' ')[1] - 1]).toBe(why.code)
      expect(refusal).toMatchObject({ isError: true, content: [{ text: `${why.code}: ${why.detail}` }] })
    }
  })

  test('with nobody to ask, a step out of scope is told what is missing', async () => {
    // A 2025 client cannot be asked over stateless HTTP, even with an issuer.
    const { client, log } = await shop(era, era === clients[2] ? {} : { issuer: person })
    const result = await client.callTool(await signed('refund', { amount: 500 }))
    expect(result.content[0].text).toMatch(/^consent_required: .*"amount" = 500/)
    expect(authorityIn(result).refusal.missing.arguments).toEqual([
      { name: 'amount', value: 500, limit: limits.amount },
    ])
    expect(log).toEqual(['consent_required'])
  })

  test('an allowed call that fails keeps its record', async () => {
    const { client } = await shop(era)
    const error = await client.callTool(await signed('gone', {})).catch((error) => error)
    expect([error.code, authorityIn(error.data).record]).toEqual([-32602, 'record 1'])
  })
})

const modern = clients[2]

test('a chain can be cited once it has been sent', async () => {
  const { client } = await shop(modern)
  const call = async (cite) => codeOf(await client.callTool(await signed('refund', { amount: 1 }, { cite })))
  expect([await call(true), await call(false), await call(true)]).toEqual([
    'unknown_chain',
    undefined,
    undefined,
  ])
})

test('no tool runs if its decision cannot be recorded', async () => {
  const { client, log } = await shop(modern, { onDecision: () => Promise.reject(new Error('disk full')) })
  await expect(client.callTool(await signed('refund', { amount: 1 }))).rejects.toThrow('disk full')
  expect(log).toEqual([])
})

describe('consent', () => {
  async function asking(options = {}, meanwhile = async () => {}) {
    const served = await shop(modern, { issuer: person, ...options })
    const questions = []
    served.client.setRequestHandler('elicitation/create', async ({ params }) => {
      questions.push(params.message)
      await meanwhile(served)
      return { action: 'accept', content: {} }
    })
    const call = async (...args) => served.client.callTool(await signed(...args))
    return { ...served, questions, call }
  }

  test('is asked once, however long the person thinks, and grants what was shown', async () => {
    const { call, questions, log, clock } = await asking({}, ({ clock }) => {
      clock.aheadMs += 300_000
    })
    const args = { amount: 500, order: 'A1\n', note: 'x'.repeat(50_000) }
    const result = await call('refund', args)
    expect(result.content[0].text).toBe('500 for order-17')
    const { granted, record } = authorityIn(result)
    const [hop] = describeChain(granted).hops
    expect(hop).toMatchObject({ holder: worker.fingerprint, audience: [audience], furtherHops: 0 })
    expect(hop.may).toEqual([
      '"refund", where "amount" is 500; "note" is anything; "order" is "A1\\n"; there are no other arguments',
    ])

    await call('refund', args, { chain: granted, now: () => Date.now() + clock.aheadMs })
    expect(questions.map((question) => question.split('\n').slice(2))).toEqual([hop.may])
    expect([record, ...log]).toEqual(['record 2', 'consent_required', 'allow', 'ran', 'allow', 'ran'])
  })

  test.each([
    ['revoked', ({ authorizer }) => authorizer.revoke(revokeGrant({ chain, revoker: planner }))],
    ['bad_proof', ({ clock }) => Object.assign(clock, { aheadMs: 600_000 })],
  ])('comes too late: %s', async (code, meanwhile) => {
    const { call, log } = await asking({}, meanwhile)
    expect(authorityIn(await call('refund', { amount: 500 })).granted).toBeUndefined()
    expect(log).toEqual(['consent_required', code])
  })

  test.each([
    ["in another's workflow", { issuer: stranger }, {}],
    ['of a mere hop', { issuer: planner }, {}],
    ['of a caller that the server rules out', { mayAsk: async () => false }, {}],
    ['for more than can be shown', {}, { amount: 'x'.repeat(3000) }],
    ['for what no grant can fix', {}, { '*': 1 }],
  ])('is not asked %s', async (_, options, args) => {
    const { call, questions } = await asking(options)
    expect(codeOf(await call('refund', { amount: 500, ...args }))).toBe('consent_required')
    expect(questions).toEqual([])
  })

  test('is good once, for one call and one caller', async () => {
    const { client, log } = await asking()
    const send = (params) => client.callTool(params, { allowInputRequired: true })
    const call = await signed('refund', { amount: 500 })
    const { requestState } = await send(call)
    const answer = { requestState, inputResponses: { 'a2a/authority': { action: 'accept', content: {} } } }
    const byPlanner = await signed('refund', { amount: 500 }, { chain: root, holder: planner })
    const attempts = [
      [{ ...call, ...answer, requestState: undefined }, 'proof_reused'],
      [{ ...call, ...answer, requestState: requestState.replace('.ey', '.ez') }, 'bad_proof'],
      [{ ...call, ...answer, arguments: { amount: 501 } }, 'bad_proof'],
      [{ ...call, ...answer, name: 'confirm' }, 'bad_proof'],
      [{ ...call, ...answer, _meta: {} }, 'bad_proof'],
      [{ ...byPlanner, ...answer }, 'bad_proof'],
      [{ ...(await signed('refund', { amount: 500 })), ...answer }, undefined],
      [{ ...call, ...answer }, 'proof_reused'],
    ]
    for (const [params, code] of attempts) expect(codeOf(await send(params))).toBe(code)
    expect(log.filter((entry) => entry === 'ran')).toHaveLength(1)
  })

  test.each([
    [20, 1],
    [500, 2],
  ])('leaves a tool its own questions and state: %i', async (amount, questionCount) => {
    const { call, questions } = await asking()
    const result = await call('confirm', { amount })
    expect(result.content[0].text).toBe('asked: accept')
    expect([questions.length, questions.at(-1)]).toEqual([questionCount, 'Sure?'])
    expect(authorityIn(result).granted !== undefined).toBe(amount > 100)
  })
})
