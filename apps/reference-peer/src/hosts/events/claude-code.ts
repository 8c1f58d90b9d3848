import type { JsonObject } from '@a2a/core'
import { commandOutput, statedExitCode } from './command-output.ts'
import { type FinishedCommand, nestedAnswer } from './finished-command.ts'
import { objectOf, textOf } from './json-values.ts'

export function readClaudeCodeCommand(event: JsonObject): FinishedCommand | undefined {
  const { hook_event_name, tool_name = 'Bash' } = event
  if (tool_name !== 'Bash' && tool_name !== 'PowerShell') return undefined

  if (hook_event_name === 'PostToolUseFailure' && !event.is_interrupt) {
    const error = textOf(event.error)
    const exitCode = statedExitCode(error) || 'failed'
    // Copilot, whose events have a time, sends this one when the tool did not run the command.
    if (event.timestamp && exitCode === 'failed') return undefined
    return { exitCode, output: () => commandOutput(error), answer: nestedAnswer(hook_event_name) }
  }

  // A status that the host knows to be harmless, such as grep's for no match, counts as a pass.
  const { stdout, stderr, interrupted, backgroundTaskId } = objectOf(event.tool_response)
  const isBackground = backgroundTaskId || objectOf(event.tool_input).run_in_background
  if (hook_event_name !== 'PostToolUse' || !event.tool_response || interrupted || isBackground)
    return undefined
  return {
    exitCode: 0,
    output: () => commandOutput([stdout, stderr].map(textOf).filter(Boolean).join('\n')),
    answer: nestedAnswer(hook_event_name),
  }
}
