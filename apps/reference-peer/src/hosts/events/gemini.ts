import type { JsonObject } from '@a2a/core'
import { commandOutput } from './command-output.ts'
import { type FinishedCommand, nestedAnswer } from './finished-command.ts'
import { objectOf, textOf } from './json-values.ts'

/** A command that was cancelled, denied or sent to the background has another opening. */
const opening = /^(?:<untrusted_context>\n)?Output: /

/** Each of these lines is there only if it applies, so a command that passed has no exit code. */
const closing =
  /(\nExit Code: (-?\d+))?(\nSignal: .*)?(?:\nBackground PIDs: .*)?(?:\nProcess Group PGID: (\d+))?(?:\n<\/untrusted_context>)?$/

const maxClosingLength = 1000

export function readGeminiCommand({ tool_name, tool_response }: JsonObject): FinishedCommand | undefined {
  const { llmContent, returnDisplay, error } = objectOf(tool_response)
  const content = textOf(llmContent)
  const [start] = opening.exec(content) ?? []
  if (tool_name !== 'run_shell_command' || start === undefined) return undefined

  const [end = '', statusLine, status, signal, processId] =
    closing.exec(content.slice(-maxClosingLength)) ?? []
  const printed = content.slice(start.length, content.length - end.length)
  // The user is shown the bare output, which tells when such a line is the command's own.
  const hasStatus = statusLine !== undefined && returnDisplay !== printed + statusLine
  if (!hasStatus && (signal || error)) return undefined
  return {
    exitCode: hasStatus ? Number(status) : 0,
    processId,
    output: () => (printed === '(empty)' ? '' : commandOutput(printed)),
    answer: nestedAnswer('AfterTool'),
  }
}
