import { Readable } from 'node:stream'
import { text } from 'node:stream/consumers'
import { pipeline } from 'node:stream/promises'
import { expect, test } from 'vitest'
import { sandbox } from './harness.ts'
import { overStdio } from './mcp-clients.ts'

const error = 'Error: listen EADDRINUSE: address already in use :::8080'
const noise = Array.from(
  { length: 50_000 },
  (_, at) => `\x1b[32mcompiled\x1b[0m src/parts/part-${at}.ts in ${at % 97} ms\n`,
).join('')
const log = `${noise}${error}\n${noise}`

async function homeWithLesson() {
  const box = sandbox()
  await box.json('learn', '--problem', error.replace('8080', '3000'), '--fix', 'Free the port')
  return box
}

test.each([
  ['claude-code', { hook_event_name: 'PostToolUseFailure', error: `Exit code 1\n${log}` }],
  ['cursor', { hook_event_name: 'postToolUseFailure', error_message: log }],
  ['codex', { hook_event_name: 'PostToolUse', tool_name: 'Bash', tool_response: `Exit code: 1\n${log}` }],
  ['vscode', { tool_name: 'run_in_terminal', tool_response: `${log}Command exited with code 1` }],
])("%s's hook finds an error in the middle of 5 MB", async (host, event) => {
  expect(log.length).toBeGreaterThan(5_000_000)
  const { run } = await homeWithLesson()
  expect((await run(['hook', host], { input: JSON.stringify(event) })).stdout).toContain(
    `matched_line: ${error}`,
  )
})

test('so do search and query_experience', async () => {
  const box = await homeWithLesson()
  const found = { items: [{ matched_line: error }] }
  expect(JSON.parse((await box.run(['search', '-', '--json'], { input: log })).stdout)).toMatchObject(found)
  expect(await (await overStdio(box)).call('query_experience', { query: log })).toMatchObject(found)
})

test('search reads 200 MB with a heap that could not hold it', async () => {
  const { start } = await homeWithLesson()
  const { child } = start(['search', '-'], { NODE_OPTIONS: '--max-old-space-size=150' })
  const stdout = text(child.stdout)
  await pipeline(Readable.from([...Array(80).fill(noise), error]), child.stdin)
  expect(await stdout).toContain(`matched: ${error}`)
})
