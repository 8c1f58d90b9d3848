import { expect, test } from 'vitest'
import { eventFolder, eventFormats } from '../../src/hosts/events.ts'

const error = 'Error: no space left'
const claude = { hook_event_name: 'PostToolUseFailure', error: `Exit code 1\n\x1b[31m${error}\x1b[0m` }
const cursor = { hook_event_name: 'postToolUseFailure', failure_type: 'error', error_message: error }
const codex = (tool_response, command = 'make') => ({
  hook_event_name: 'PostToolUse',
  tool_name: 'Bash',
  tool_input: { command },
  tool_response,
})
const vscode = (tool_response, tool_name = 'run_in_terminal') => ({ tool_name, tool_response })
const copilot = (status) => ({
  tool_name: 'Bash',
  tool_result: { text_result_for_llm: `${error}\n<shellId: 2 completed with exit code ${status}>` },
})

test.each([
  ['claude-code', claude],
  ['cursor', cursor],
  ['codex', codex(error)],
  ['codex', codex(error, 'cat input && make')],
  ['claude-code', { ...claude, error: `Exit code 1\r\n... [9120 characters truncated] ...${error}` }],
  ['claude-code', { ...claude, error: `\x1b]0;make\x07${error}` }],
  ['cursor', { ...cursor, error_message: `Command failed with exit code 2\n${error}` }],
  ['cursor', { ...cursor, error_message: `Exit code 2\\n${error}\\n` }],
  [
    'codex',
    codex(`Chunk ID: 1\nWall time: 2 seconds\nProcess exited with code 1\nOutput:\n${error}`, 'cat x'),
  ],
  ['codex', codex(JSON.stringify({ output: `${error}\n`, metadata: { exit_code: 1 } }))],
  ['vscode', vscode(JSON.stringify(`${error}\nCommand exited with code 1`))],
  ['vscode', vscode(`${error}\n\nCommand exited with code 1`)],
  ['vscode', copilot(127)],
])('%s: a failure gives its plain output (%#)', (host, event) => {
  expect(eventFormats[host].failedOutput(event).trim()).toBe(error)
})

test.each([
  ['claude-code', { ...claude, is_interrupt: true }],
  ['claude-code', { ...claude, hook_event_name: 'PostToolUse' }],
  ['cursor', { ...cursor, failure_type: 'permission_denied' }],
  ['codex', codex('Compiled src/error.ts: 12 passed, 0 failed, no error')],
  ['codex', codex(error, 'rg -n Error src | head')],
  ['codex', codex(`Process exited with code 0\n${error}`)],
  ['vscode', vscode(error)],
  ['vscode', vscode(`${error}\nCommand exited with code 1`, 'read_file')],
  ['vscode', copilot(0)],
])('%s: anything else gives none (%#)', (host, event) => {
  expect(eventFormats[host].failedOutput(event)).toBeUndefined()
})

test.each([String.raw`cannot open C:\Users\nina\app.js`, '{"error":"no space left","output":"none"}'])(
  'what the command itself printed stays as it is: %s',
  (error_message) =>
    expect(eventFormats.cursor.failedOutput({ ...cursor, error_message })).toBe(error_message),
)

test('the workspace stands in for an empty working folder', () => {
  expect(eventFolder({ cwd: '', workspace_roots: ['/shop'] })).toBe('/shop')
})
