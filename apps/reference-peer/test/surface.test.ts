import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, test } from 'vitest'
import * as z from 'zod/mini'
import { configSchema } from '../src/config-schema.ts'
import { program } from '../src/main.ts'

import { sandbox } from './harness.ts'
import { overStdio } from './mcp-clients.ts'

// What scripts, config files and other peers rely on. A released line may gain members, and never loses one.
const expectPromised = (name, lines) =>
  expect(`${lines.join('\n')}\n`).toMatchFileSnapshot(`surface/${name}.txt`)

const withChoices = (name, choices) => (choices ? `${name}(${choices.join('|')})` : name)

function* usagesOf(command, above = [], inherited = []) {
  const path = [...above, command.name()]
  const operands = command.registeredArguments.map((operand) =>
    withChoices(
      `${operand.name().toUpperCase()}${operand.variadic ? '...' : ''}${operand.required ? '' : '?'}`,
      operand.argChoices,
    ),
  )
  const flags = command.options.map(({ flags, argChoices, mandatory }) =>
    withChoices(flags + (mandatory ? '!' : ''), argChoices),
  )
  const own = flags.filter((flag) => !inherited.includes(flag))
  const lacking = inherited.filter((flag) => !flags.includes(flag) && !flag.includes('--version'))
  yield [...path, ...operands, ...own, ...lacking.map((flag) => `(no ${flag.split(' ')[0]})`)].join(' ')
  for (const below of command.commands) yield* usagesOf(below, path, above.length === 0 ? flags : inherited)
}

function* membersOf({ properties = {}, required = [] }, above) {
  for (const [key, member] of Object.entries(properties)) {
    const type = withChoices(String(member.type ?? 'any'), member.enum ?? member.items?.enum)
    if (!member.properties) yield `${above}${key}${required.includes(key) ? '!' : ''}: ${type}`
    yield* membersOf(member.items ?? member, `${above}${key}.`)
  }
}

test('the commands and their flags', () => expectPromised('commands', [...usagesOf(program)]))

test('the config keys', () =>
  expectPromised('config', [...membersOf(z.toJSONSchema(configSchema, { unrepresentable: 'any' }), '')]))

const routes = {
  GET: [
    '/healthz',
    '/readyz',
    '/.well-known/jwks.json',
    '/.well-known/a2a-profile.json',
    '/.well-known/agent-card.json',
  ],
  POST: [
    'message',
    'pair',
    'feed',
    'notice',
    'introductions',
    'checkpoint',
    'records',
    'grants',
    'consent',
    'revocations',
    'jobs',
    'jobs/status',
    'v1',
  ].map((name) => `/a2a/${name}`),
}

test('the routes', async () => {
  const { url } = await sandbox().serve('--a2a-v1')
  const isServed = async (method, path) => (await fetch(url + path, { method })).status !== 404
  for (const [method, paths] of Object.entries(routes))
    for (const path of paths) expect(await isServed(method, path), path).toBe(true)
  expect(await isServed('POST', '/a2a/other')).toBe(false)
})

test('the codes of the errors that the libraries throw', async () => {
  const packages = fileURLToPath(new URL('../../../packages', import.meta.url))
  const sources = readdirSync(packages).flatMap((name) =>
    readdirSync(join(packages, name, 'src'), { recursive: true })
      .filter((file) => /(?<!\.test)\.ts$/.test(file))
      .map((file) => readFileSync(join(packages, name, 'src', file), 'utf8')),
  )
  const codes = Array.from(sources.join().matchAll(/new A2AError\(\s*'(\w+)'/g), ([, code]) => code)
  await expectPromised('error-codes', [...new Set(codes)].sort())
})

test('the MCP tools and their arguments', async () => {
  const { tools } = await (await overStdio(sandbox())).client.listTools()
  await expectPromised(
    'mcp-tools',
    tools.flatMap(({ name, inputSchema }) => [name, ...membersOf(inputSchema, '  ')]),
  )
})
