import type { JsonObject } from '@a2a/core'
import { commandOutput } from './command-output.ts'
import type { FinishedCommand } from './finished-command.ts'
import { objectOf, textOf } from './json-values.ts'

/** Our plugin sends the event, with the tool's result as OpenCode gave it. After a timeout or an abort, `exit` is null. */
export function readOpenCodeCommand({ tool_name, tool_response }: JsonObject): FinishedCommand | undefined {
  const { output, metadata } = objectOf(tool_response)
  const { exit } = objectOf(metadata)
  if (tool_name !== 'bash' || typeof exit !== 'number') return undefined
  return {
    exitCode: exit,
    output: () => (output === '(no output)' ? '' : commandOutput(textOf(output))),
    answer: (additionalContext) => ({ additionalContext }),
  }
}
