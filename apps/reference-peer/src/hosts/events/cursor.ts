import type { JsonObject } from '@a2a/core'
import { commandOutput, statedExitCode } from './command-output.ts'
import type { FinishedCommand } from './finished-command.ts'
import { objectOf, parseOrUndefined, textOf } from './json-values.ts'

const answer = (additional_context: string): JsonObject => ({ additional_context })

/** Cursor does not document which of its two events a status other than 0 takes, so both can be a failure. */
export function readCursorCommand(event: JsonObject): FinishedCommand | undefined {
  const { tool_name = 'Shell', is_interrupt, failure_type } = event
  if (tool_name !== 'Shell' || is_interrupt || failure_type === 'permission_denied') return undefined

  if (/^postToolUseFailure$/i.test(textOf(event.hook_event_name))) {
    const error = textOf(event.error_message)
    return { exitCode: statedExitCode(error) || 'failed', output: () => commandOutput(error), answer }
  }

  const { exitCode, output, stdout, stderr } = objectOf(parseOrUndefined(textOf(event.tool_output)))
  if (typeof exitCode !== 'number') return undefined
  const streams = [output, stdout, stderr].map(textOf).filter(Boolean)
  return { exitCode, output: () => commandOutput(streams.join('\n')), answer }
}
