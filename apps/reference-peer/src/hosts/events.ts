import { stripVTControlCharacters } from 'node:util'
import { isJsonObject, type JsonObject, type JsonValue } from '@a2a/core'
import type { HostName } from './names.ts'

/** Describes how one host reports a command, and how it accepts added context. */
type EventFormat = {
  /** Returns what the command printed, if the event is that of a command that failed. */
  failedOutput(event: JsonObject): string | undefined
  answer(context: string): JsonObject
}

const textOf = (value: JsonValue | undefined): string => (typeof value === 'string' ? value : '')

const memberOf = (value: JsonValue | undefined, key: string): JsonValue | undefined =>
  isJsonObject(value) ? value[key] : undefined

/** This is more than a search reads, and little enough that no pattern here can outlast the hook's deadline. */
const keptAtEachEnd = 16_000

/** Returns a command's output without its colours, and without its middle if it is long. */
function outputOf(value: JsonValue | undefined): string {
  const text = textOf(value)
  const isLong = text.length > 2 * keptAtEachEnd
  return stripVTControlCharacters(
    isLong ? `${text.slice(0, keptAtEachEnd)}\n${text.slice(-keptAtEachEnd)}` : text,
  )
}

const contextFor = (hookEventName: string, additionalContext: string): JsonObject => ({
  hookSpecificOutput: { hookEventName, additionalContext },
})

const claudeCode: EventFormat = {
  failedOutput: ({ hook_event_name, is_interrupt, error }) =>
    hook_event_name === 'PostToolUseFailure' && !is_interrupt
      ? outputOf(error).replace(/^Exit code \d+/, '')
      : undefined,
  answer: (context) => contextFor('PostToolUseFailure', context),
}

const cursor: EventFormat = {
  failedOutput: ({ hook_event_name, is_interrupt, failure_type, error_message }) =>
    hook_event_name === 'postToolUseFailure' && !is_interrupt && failure_type !== 'permission_denied'
      ? outputOf(error_message)
      : undefined,
  answer: (context) => ({ additional_context: context }),
}

const codex: EventFormat = {
  failedOutput({ hook_event_name, tool_name, tool_input, tool_response }) {
    if (hook_event_name !== 'PostToolUse' || tool_name !== 'Bash') return undefined
    const output = outputOf(tool_response)
    return seemsFailed(textOf(memberOf(tool_input, 'command')), output) ? output : undefined
  },
  answer: (context) => contextFor('PostToolUse', context),
}

const viewer = /^\s*(?:cat|sed|nl|head|tail|rg|grep|git (?:diff|show|log|grep)|Get-Content)\s[^;&\n]*$/
const errorWords =
  /(?<!\b(?:0|no) )\b(?:\w{0,40}(?:error|exception)|err|fatal|panic(?:ked)?|fail(?:ed|ure)?|cannot|could not|unable to|denied|refused|not found|no such|timed out|segmentation fault)\b(?![./-]\w|: 0\b)/i

/** Codex does not tell a hook the exit status, so it is guessed from how the output ends. */
function seemsFailed(command: string, output: string): boolean {
  const [, status] = /^(?:Process exited with code|Exit code:) (-?\d+)$/m.exec(output.slice(0, 200)) ?? []
  if (status !== undefined) return status !== '0'
  return !viewer.test(command) && errorWords.test(output.slice(-4000))
}

/** The first is the editor's own agent, the second Copilot's. Both follow the output. */
const failedStatus =
  /(?:Command exited with code|<(?:[^<>\n]* )?(?:exited|completed) with exit code) -?[1-9]\d*>?\s*$/

const vscode: EventFormat = {
  failedOutput({ tool_name, tool_response, tool_result }) {
    // VS Code runs a hook after every tool, whatever its matcher says.
    if (!/^(?:run_in_terminal|bash|powershell)$/i.test(textOf(tool_name))) return undefined
    const output = outputOf(tool_response ?? memberOf(tool_result, 'text_result_for_llm'))
    const [status] = failedStatus.exec(output.slice(-200)) ?? []
    return status === undefined ? undefined : output.slice(0, -status.length)
  },
  answer: (context) => ({ ...contextFor('PostToolUse', context), additionalContext: context }),
}

export const eventFormats: Record<HostName, EventFormat> = {
  'claude-code': claudeCode,
  cursor,
  codex,
  vscode,
}

/** Cursor runs a user's hooks in its own folder, and may leave `cwd` empty. */
export function eventFolder({ cwd, workspace_roots }: JsonObject): string | undefined {
  return textOf(cwd) || textOf(Array.isArray(workspace_roots) ? workspace_roots[0] : undefined) || undefined
}
