// Apart from Cursor's and VS Code's, the payloads have the shapes that the hosts in .ci/hosts send.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { afterAll, describe, expect, test } from 'vitest'
import { readHostEvent } from '../../src/hosts/events.ts'
import { hostNames } from '../../src/hosts/names.ts'

const folder = mkdtempSync(join(tmpdir(), 'a2a-events-'))
afterAll(() => rmSync(folder, { recursive: true }))
let files = 0
function file(content, name = `${++files}.jsonl`) {
  writeFileSync(join(folder, name), content)
  return join(folder, name)
}

const error = 'Error: no space left'
const call = { session_id: 's', cwd: '/shop', tool_input: { command: 'make' } }
const bash = { ...call, hook_event_name: 'PostToolUse', tool_name: 'Bash', tool_use_id: 'c1' }
const timestamp = '2026-01-02T03:04:05.678Z'

const claudeFailure = (text) => ({ ...bash, hook_event_name: 'PostToolUseFailure', error: text })
const claudePass = (rest) => ({ ...bash, tool_response: { stdout: error, stderr: '', ...rest } })
const cursor = (rest) => ({
  conversation_id: 's',
  cursor_version: '3',
  cwd: '',
  workspace_roots: ['/shop'],
  tool_name: 'Shell',
  tool_input: call.tool_input,
  tool_use_id: 'c1',
  ...rest,
})
const cursorFailure = (error_message) => cursor({ hook_event_name: 'postToolUseFailure', error_message })
const cursorResult = (result) =>
  cursor({ hook_event_name: 'postToolUse', tool_output: JSON.stringify(result) })
const execution = (id, exit_code, rest) =>
  `${JSON.stringify({ type: 'event_msg', payload: { type: 'item_completed', item: { type: 'CommandExecution', id, exit_code, ...rest } } })}\n`
const codex = (transcript, tool_response = error) => ({
  ...bash,
  tool_response,
  transcript_path: transcript === null ? null : file(transcript),
})
const vscode = (tool_response) => ({ ...bash, timestamp, tool_name: 'run_in_terminal', tool_response })
const copilot = (text_result_for_llm) => ({
  ...call,
  hook_event_name: 'PostToolUse',
  timestamp,
  tool_name: 'Bash',
  tool_result: { result_type: 'success', text_result_for_llm },
})
const copilotStatus = (code, shell = 2) => `\n<shellId: ${shell} completed with exit code ${code}>`
const gemini = (text, returnDisplay = error) => ({
  ...call,
  hook_event_name: 'AfterTool',
  timestamp,
  tool_name: 'run_shell_command',
  tool_response: { llmContent: `<untrusted_context>\n${text}\n</untrusted_context>`, returnDisplay },
})
const opencode = (exit, output = error) => ({
  ...bash,
  tool_name: 'bash',
  tool_response: { output, exit },
})

const nested = (hookEventName) => ({ hookSpecificOutput: { hookEventName, additionalContext: 'hint' } })
const both = { ...nested('PostToolUse'), additionalContext: 'hint' }

function commandIn(host, event) {
  const { output, answer, ...rest } = readHostEvent(host, event)
  return { ...rest, output: output().trim(), answer: answer('hint') }
}

describe.each([
  ['claude-code', true, claudeFailure(`Exit code 1\n${error}`), nested('PostToolUseFailure')],
  ['claude-code', false, claudePass(), nested('PostToolUse')],
  ['cursor', true, cursorFailure(error), { additional_context: 'hint' }],
  ['cursor', true, cursorResult({ exitCode: 2, stdout: error }), { additional_context: 'hint' }],
  ['cursor', false, cursorResult({ exitCode: 0, stdout: error }), { additional_context: 'hint' }],
  ['codex', true, codex(execution('c1', 3)), nested('PostToolUse')],
  ['codex', false, codex(execution('c1', 0)), nested('PostToolUse')],
  ['vscode', true, vscode(`${error}\n\nCommand exited with code 1`), both],
  ['vscode', false, vscode(error), both],
  ['copilot', true, copilot(error + copilotStatus(127)), both],
  ['copilot', false, copilot(error + copilotStatus(0)), both],
  ['gemini', true, gemini(`Output: ${error}\nExit Code: 3\nProcess Group PGID: 9`), nested('AfterTool')],
  [
    'gemini',
    false,
    gemini(`Output: ${error}\nBackground PIDs: 7\nProcess Group PGID: 9`),
    nested('AfterTool'),
  ],
  ['opencode', true, opencode(3), { additionalContext: 'hint' }],
  ['opencode', false, opencode(0), { additionalContext: 'hint' }],
])('%s, failed: %s (%#)', (host, hasFailed, event, answer) => {
  test('the command is read', () => {
    expect(commandIn(host, event)).toEqual({
      kind: 'command',
      run: 's',
      folder: '/shop',
      id: expect.any(String),
      command: 'make',
      hasFailed,
      output: error,
      answer,
    })
  })

  if (host !== 'claude-code' && host !== 'opencode')
    test("it reads the same through Claude Code's hook", () => {
      expect(commandIn('claude-code', event)).toEqual(commandIn(host, event))
    })

  test('another tool is no command', () => {
    expect(readHostEvent(host, { ...event, tool_name: 'read_file' })).toBeUndefined()
  })

  test('no value in any one member makes it throw', () => {
    const member = fc.constantFrom(...Object.keys(event))
    const property = fc.property(member, fc.jsonValue({ maxDepth: 2 }), (key, value) => {
      expect(readHostEvent(host, { ...event, [key]: value })?.output?.() ?? '').toBeTypeOf('string')
    })
    fc.assert(property, { seed: 1 })
  })
})

test.each([
  ['claude-code', claudeFailure(`Exit code 1\n\x1b[31m${error}\x1b[0m`)],
  ['claude-code', claudeFailure(`Exit code 1\r\n... [9120 characters truncated] ...${error}`)],
  ['claude-code', claudeFailure(`\x1b]0;make\x07${error}`)],
  ['claude-code', { hook_event_name: 'PostToolUseFailure', error }],
  ['cursor', cursorFailure(`Command failed with exit code 2\n${error}`)],
  ['cursor', cursorFailure(`Exit code 2\\n${error}\\n`)],
  ['codex', codex(null, `Chunk ID: 1\nWall time: 2 seconds\nProcess exited with code 1\nOutput:\n${error}`)],
  ['codex', codex(null, JSON.stringify({ output: `${error}\n`, metadata: { exit_code: 1 } }))],
  ['codex', codex(execution('c1', 1), `Warning: truncated output (9)\n... 16 bytes omitted ...\n\n${error}`)],
  ['codex', codex(execution('c1', 5, { aggregated_output: error }), '')],
  ['codex', codex(`${execution('c1', 1)}${execution('c2', 0, { aggregated_output: '"c1"' })}{"call_id":"c1`)],
  ['codex', codex(execution('c0', 0).repeat(40_000) + execution('c1', 1))],
  ['vscode', vscode(JSON.stringify(`${error}\nCommand exited with code 1`))],
  ['copilot', copilot(`${error}\n<exited with exit code 1>`)],
  [
    'copilot',
    copilot(
      `Output too large to read at once (2 MB). Saved to: ${file(error, '1-copilot-tool-output-2.txt')}\nPreview${copilotStatus(1)}`,
    ),
  ],
  ['opencode', opencode(2, `...output truncated...\n\nFull output saved to: /x\n\n${error}`)],
])('%s: a failure gives its plain output (%#)', (host, event) => {
  expect(commandIn(host, event)).toMatchObject({ hasFailed: true, output: error })
})

test.each([
  ['claude-code', claudePass({ stdout: 'Exit code 1' })],
  ['codex', codex(execution('c1', 0), 'Exit code 1')],
  ['copilot', copilot(copilotStatus(1) + copilotStatus(0))],
  ['gemini', gemini('Output: child\nExit Code: 4\nProcess Group PGID: 9', 'child\nExit Code: 4')],
])('%s: a status that the command printed is not its own', (host, event) => {
  expect(readHostEvent(host, event).hasFailed).toBe(false)
})

test.each([
  ['interrupted', 'claude-code', { ...claudeFailure(error), is_interrupt: true }],
  ['interrupted', 'claude-code', claudePass({ interrupted: true })],
  ['interrupted', 'vscode', vscode('^C\nCommand exited with code 130')],
  ['interrupted', 'gemini', gemini('Command was cancelled by user before it could complete.')],
  ['killed', 'gemini', gemini('Output: x\nSignal: 9\nProcess Group PGID: 9')],
  ['killed', 'opencode', opencode(null)],
  ['denied', 'cursor', { ...cursorFailure(error), failure_type: 'permission_denied' }],
  ['denied', 'codex', codex(execution('c1', -1, { status: 'declined' }))],
  ['denied', 'vscode', vscode('The user chose to skip the tool call')],
  ['denied', 'claude-code', { ...claudeFailure('Permission denied'), timestamp }],
  ['running', 'claude-code', claudePass({ backgroundTaskId: 'b1' })],
  ['running', 'vscode', vscode('Command is running in terminal with ID=4')],
  ['running', 'copilot', copilot('<command started in background with shellId: 0>')],
  ['running', 'gemini', gemini('Command moved to background (PID: 7).')],
  ['of unknown status', 'codex', codex(null)],
  ['of unknown status', 'codex', codex(execution('c2', 1))],
  ['of unknown status', 'codex', { ...codex(null), transcript_path: folder }],
  ['of unknown status', 'codex', codex(execution('c1', 1) + execution('c0', 0).repeat(40_000))],
  ['of unknown status', 'cursor', cursorResult({ stdout: error })],
  ['yet to run', 'claude-code', { ...bash, hook_event_name: 'PreToolUse' }],
])('a command that is %s gives nothing in %s (%#)', (_, host, event) => {
  expect(readHostEvent(host, event)).toBeUndefined()
})

test.each([String.raw`cannot open C:\Users\nina\app.js`, '{"error":"no space left","output":"none"}'])(
  'what the command itself printed stays as it is: %s',
  (text) => expect(commandIn('cursor', cursorFailure(text)).output).toBe(text),
)

test("an output cannot have a file read that is not one of Copilot's", () => {
  const text = `Output too large to read at once (2 MB). Saved to: ${file('private', 'notes.txt')}\n`
  expect(commandIn('copilot', copilot(text + copilotStatus(1))).output).toBe(text.trim())
})

test('two commands that end in the same millisecond have different ids', () => {
  const ids = [
    copilot(copilotStatus(1, 3)),
    copilot(copilotStatus(1, 4)),
    gemini('Output: x\nProcess Group PGID: 10'),
    gemini('Output: x\nProcess Group PGID: 11'),
  ].map((event) => readHostEvent('claude-code', event).id)
  expect(new Set(ids).size).toBe(4)
})

test.each([
  ['start', ['SessionStart', 'sessionStart']],
  ['end', ['Stop', 'stop', 'AfterAgent', 'SessionEnd', 'sessionEnd']],
])('the events of kind %s read alike for every host', (kind, names) => {
  for (const host of hostNames)
    for (const hook_event_name of names)
      expect(readHostEvent(host, { ...call, hook_event_name })).toEqual({ kind, run: 's', folder: '/shop' })
})

test('compaction starts no session', () => {
  expect(
    readHostEvent('codex', { ...call, hook_event_name: 'SessionStart', source: 'compact' }),
  ).toBeUndefined()
})

test("a subagent's commands and its end have one run, which is not its parent's", () => {
  const stop = { ...call, hook_event_name: 'SubagentStop' }
  const inCopilot = { agent_id: 'a', parent_agent_id: 's' }
  const runs = [
    { ...claudePass(), agent_id: 'a' },
    { ...stop, agent_id: 'a' },
    { ...copilot(copilotStatus(0)), ...inCopilot, session_id: 'a' },
    { ...stop, ...inCopilot },
  ].map((event) => readHostEvent('claude-code', event).run)
  expect(runs).toEqual(Array(4).fill('s/a'))
  expect(readHostEvent('cursor', cursor({ hook_event_name: 'subagentStop' }))).toMatchObject({
    kind: 'end',
    run: undefined,
  })
})

test('the folder is the one that the call chose', () => {
  const event = { ...opencode(1), tool_input: { command: 'make', workdir: 'api' } }
  expect(readHostEvent('opencode', event).folder).toBe(join('/shop', 'api'))
})
