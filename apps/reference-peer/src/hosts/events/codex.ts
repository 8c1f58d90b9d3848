import type { JsonObject } from '@a2a/core'
import { commandOutput, statedExitCode } from './command-output.ts'
import { readFileTail } from './file-tail.ts'
import { type FinishedCommand, nestedAnswer } from './finished-command.ts'
import { objectOf, parseOrUndefined, textOf } from './json-values.ts'

/** Codex's event has no exit status, but its transcript has it by the time the hook runs. */
export function readCodexCommand(event: JsonObject): FinishedCommand | undefined {
  if (event.hook_event_name !== 'PostToolUse' || event.tool_name !== 'Bash') return undefined
  const response = textOf(event.tool_response)
  const execution = findExecution(textOf(event.transcript_path), textOf(event.tool_use_id))
  const exitCode = execution ? execution.exit_code : statedExitCode(response)
  if (typeof exitCode !== 'number' || execution?.status === 'declined') return undefined
  return {
    exitCode,
    // Of a slow command, the event has only what was printed since the model last looked.
    output: () => commandOutput(textOf(execution?.aggregated_output) || response),
    answer: nestedAnswer('PostToolUse'),
  }
}

/** The transcript is JSON Lines, and only the few lines that name the call are parsed. */
function findExecution(transcript: string, callId: string): JsonObject | undefined {
  const quotedId = JSON.stringify(callId)
  for (let rest = callId ? readFileTail(transcript) : undefined; rest; ) {
    const found = rest.lastIndexOf(quotedId)
    if (found === -1) break
    const [start, end] = [rest.lastIndexOf('\n', found) + 1, rest.indexOf('\n', found)]
    const line = parseOrUndefined(rest.toString('utf8', start, end === -1 ? undefined : end))
    const { type, item } = objectOf(objectOf(line).payload)
    const execution = objectOf(item)
    if (type === 'item_completed' && execution.type === 'CommandExecution' && execution.id === callId)
      return execution
    rest = rest.subarray(0, start)
  }
  return undefined
}
