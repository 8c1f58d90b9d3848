import { describeChain } from '@a2a/authority'
import { generateIdentity } from '@a2a/crypto'
import { authorityIn, withAuthority } from '@a2a/mcp-bridge/authority'
import { createPeer } from '@a2a/peer'
import { Client } from '@modelcontextprotocol/client'
import { TasksClientExtension } from '@modelcontextprotocol/client/ext/tasks'
import { expect, onTestFinished, test } from 'vitest'
import { packet, sandbox } from './harness.ts'
import { overStdio, sdks } from './mcp-clients.ts'

const holder = generateIdentity()
const step = { name: 'record_experience', arguments: { problem: 'a fault', fix: 'a fix' } }

/** A client that gives these answers to its person's questions, and the operator's view of the same home. */
async function guarded(args, { answers = [], options } = {}) {
  const box = sandbox()
  const operator = await createPeer({ home: box.home })
  onTestFinished(() => operator.close())
  const { chain } = await operator.grants.issue({ to: holder.current.jwk, actions: { query_experience: {} } })
  const questions = []
  function create() {
    const client = new Client(
      { name: 'test', version: '1' },
      { ...options, capabilities: { elicitation: {} } },
    )
    client.setRequestHandler('elicitation/create', ({ params }) => ({
      action: answers[questions.push(params.message) - 1],
      content: {},
    }))
    return client
  }
  const { client } = await overStdio(box, {
    sdk: { ...sdks[0], create },
    args: ['--trust-root', 'self', ...args],
  })
  const authority = { chain, holder, audience: operator.identity().fingerprint }
  const send = async () => authorityIn(await client.callTool(await withAuthority(step, authority)))
  return { box, operator, client, questions, send }
}

test('with a root it needs a grant, and the consent comes from the command line and not the client', async () => {
  const { box, client, questions, send } = await guarded([], { answers: ['accept'] })
  expect(authorityIn(await client.callTool(step)).refusal.code).toBe('no_grant')
  const [, id] = /request (\w+)/.exec((await send()).refusal.detail)
  const { chain } = await box.json('grant', 'consent', id)
  expect(await send()).toMatchObject({ refusal: undefined, granted: chain })
  expect(questions).toEqual([])
})

test.each([
  { era: '2025', options: {} },
  { era: '2026-07-28', options: { versionNegotiation: { mode: 'auto' } } },
])('$era: with --ask-consent a yes is logged, and is what was asked', async ({ options }) => {
  const { operator, questions, send } = await guarded(['--ask-consent'], {
    answers: ['decline', 'accept'],
    options,
  })
  expect((await send()).refusal.code).toBe('consent_required')
  const { granted } = await send()
  expect(await send()).toMatchObject({ refusal: undefined, granted })
  const { expiresAt } = describeChain(granted).hops[0]
  const [, until] = /until (\S+), and to hand that on/.exec(questions[1])
  expect(Math.abs(Date.parse(until) - Date.parse(expiresAt))).toBeLessThanOrEqual(1000)

  const kinds = []
  for await (const { kind } of operator.audit.query()) kinds.push(kind)
  expect(kinds.filter((kind) => kind.startsWith('consent'))).toEqual(['consent_requested', 'consent_given'])
  expect([questions.length, await operator.grants.requests()]).toEqual([2, []])
})

test("--no-authority leaves the operator's own agent its tools, and neither flag goes with --http", async () => {
  const box = sandbox()
  const run = (...args) => box.run(['mcp', ...args])
  const [{ call }, ...refused] = await Promise.all([
    overStdio(box, { args: ['--trust-root', 'self', '--no-authority'] }),
    run('--no-authority', '--http', '0'),
    run('--ask-consent', '--http', '0', '--trust-root', 'self'),
    run('--ask-consent'),
  ])
  expect((await call(step.name, step.arguments)).status).toBe('active')
  expect(refused).toMatchObject(
    [/with --http/, /with --http/, /needs a trusted root/].map((why) => ({
      status: 2,
      stderr: expect.stringMatching(why),
    })),
  )
})

test('a call that arrives before the middleware has loaded is guarded too', async () => {
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientCapabilities': {},
  }
  const input = `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { ...step, _meta } })}\n`
  const { stdout } = await sandbox().run(['mcp', '--trust-root', 'self'], { input })
  expect(authorityIn(JSON.parse(stdout).result).refusal.code).toBe('no_grant')
})

test('a task that one process took on is seen and cancelled through another', async () => {
  const box = sandbox()
  const operator = await createPeer({ home: box.home })
  await operator.receive({ body: Buffer.from(JSON.stringify(packet('untried'))) })
  await operator.close()
  async function open() {
    const tasks = new TasksClientExtension()
    const options = { versionNegotiation: { mode: 'auto' }, extensions: [tasks] }
    const create = () => new Client({ name: 'test', version: '1' }, options)
    return { tasks, ...(await overStdio(box, { sdk: { ...sdks[0], create } })) }
  }

  const first = await open()
  const { task } = await first.tasks.callTool({ name: 'try_lesson', arguments: { id: 'untried' } })
  await first.client.close()
  const { tasks } = await open()
  expect((await tasks.get(task.taskId)).statusMessage).toMatch(/^queued:/)
  await tasks.cancel(task.taskId)
  expect((await tasks.get(task.taskId)).status).toBe('cancelled')
})
