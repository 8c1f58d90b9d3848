import type { JsonObject } from '@a2a/core'
import { commandOutput } from './command-output.ts'
import type { FinishedCommand } from './finished-command.ts'
import { objectOf, textOf } from './json-values.ts'

/** Our own plugin sends this event. It has no `exit` after a timeout or an abort, or while the command runs. */
export function readOpenCodeCommand({ tool_name, tool_response }: JsonObject): FinishedCommand | undefined {
  const { output, exit } = objectOf(tool_response)
  if (tool_name !== 'bash' || typeof exit !== 'number') return undefined
  return {
    exitCode: exit,
    output: () => (output === '(no output)' ? '' : commandOutput(textOf(output))),
    answer: (additionalContext) => ({ additionalContext }),
  }
}
