import { expect, test } from 'vitest'
import * as z from 'zod/mini'
import { mcpPath } from '../../../packages/mcp-bridge/src/transports/guards.ts'
import { paths } from '../../../packages/peer/src/network/wire.ts'
import { healthPath, messagePath, readinessPath } from '../../../packages/transport-http/src/paths.ts'
import { rpcPath } from '../../../packages/v1-bridge/src/card.ts'
import { configSchema } from '../src/config-schema.ts'
import { commands } from '../src/main.ts'
import { buildProgram } from '../src/program.ts'
import { bin, sandbox } from './harness.ts'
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

test('the commands and their flags', () =>
  expectPromised('commands', [...usagesOf(buildProgram(commands, bin, () => {}))]))

test('the config keys', () =>
  expectPromised('config', [...membersOf(z.toJSONSchema(configSchema, { unrepresentable: 'any' }), '')]))

test('the routes', () =>
  expectPromised(
    'routes',
    [messagePath, healthPath, readinessPath, rpcPath, mcpPath, ...Object.values(paths)].sort(),
  ))

test('the MCP tools and their arguments', async () => {
  const { tools } = await (await overStdio(sandbox())).client.listTools()
  await expectPromised(
    'mcp-tools',
    tools.flatMap(({ name, inputSchema }) => [name, ...membersOf(inputSchema, '  ')]),
  )
})
