import { isJsonObject, type JsonObject, type JsonValue } from '@a2a/core'
import { commandOutput } from './command-output.ts'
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

const contextFor = (hookEventName: string, additionalContext: string): JsonObject => ({
  hookSpecificOutput: { hookEventName, additionalContext },
})

const claudeCode: EventFormat = {
  failedOutput: ({ hook_event_name, is_interrupt, error }) =>
    hook_event_name === 'PostToolUseFailure' && !is_interrupt ? commandOutput(textOf(error)).text : undefined,
  answer: (context) => contextFor('PostToolUseFailure', context),
}

const cursor: EventFormat = {
  failedOutput: ({ hook_event_name, is_interrupt, failure_type, error_message }) =>
    hook_event_name === 'postToolUseFailure' && !is_interrupt && failure_type !== 'permission_denied'
      ? commandOutput(textOf(error_message)).text
      : undefined,
  answer: (context) => ({ additional_context: context }),
}

const codex: EventFormat = {
  failedOutput({ hook_event_name, tool_name, tool_input, tool_response }) {
    if (hook_event_name !== 'PostToolUse' || tool_name !== 'Bash') return undefined
    const { text, exitCode } = commandOutput(textOf(tool_response))
    const command = textOf(memberOf(tool_input, 'command'))
    return (exitCode === undefined ? seemsFailed(command, text) : exitCode !== 0) ? text : undefined
  },
  answer: (context) => contextFor('PostToolUse', context),
}

const viewer = /^\s*(?:cat|sed|nl|head|tail|rg|grep|git (?:diff|show|log|grep)|Get-Content)\s[^;&\n]*$/
const errorWords =
  /(?<!\b(?:0|no) )\b(?:\w{0,40}(?:error|exception)|err|fatal|panic(?:ked)?|fail(?:ed|ure)?|cannot|could not|unable to|denied|refused|not found|no such|timed out|segmentation fault)\b(?![./-]\w|: 0\b)/i

/** Codex seldom tells a hook the exit status, so it is guessed from how the output ends. */
function seemsFailed(command: string, output: string): boolean {
  return !viewer.test(command) && errorWords.test(output.slice(-4000))
}

/** The first is the editor's own agent, the second Copilot's. Both follow the output. */
const failedStatus =
  /(?:Command exited with code|<(?:[^<>\n]* )?(?:exited|completed) with exit code) -?[1-9]\d*>?\s*$/

const vscode: EventFormat = {
  failedOutput({ tool_name, tool_response, tool_result }) {
    // VS Code runs a hook after every tool, whatever its matcher says.
    if (!/^(?:run_in_terminal|bash|powershell)$/i.test(textOf(tool_name))) return undefined
    const output = commandOutput(textOf(tool_response ?? memberOf(tool_result, 'text_result_for_llm'))).text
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
