// Copilot CLI and VS Code's own harness read the same hook files, and both put the exit status after the output.
import type { JsonObject } from '@a2a/core'
import { commandOutput, decodeOutput } from './command-output.ts'
import { readFileTail } from './file-tail.ts'
import { type FinishedCommand, nestedAnswer } from './finished-command.ts'
import { objectOf, textOf } from './json-values.ts'

const maxStatusLength = 200

const copilotStatus = /<(?:([^<>\n]*) )?(?:exited|completed) with exit code (-?\d+)>\s*$/

/** Of a long output, the event has only the first 500 characters, and the name of a file with the rest. */
const savedOutput = /^Output too large to read at once .*? Saved to: (.+-copilot-tool-output-[\w-]+\.txt)\n/

const vscodeStatus = /Command exited with code (-?\d+)\s*$/

/** VS Code says these of a command that still runs, that waits for input, or that the user skipped or cancelled. */
const vscodeUnfinished =
  /\b(?:running in terminal (?:with )?ID|moved to the background using the ID|opened the alternate buffer)\b|^The user (?:chose to skip|cancell?ed)/

/** Copilot reads the outer member, and VS Code the nested one. */
const answer = (context: string): JsonObject => ({
  ...nestedAnswer('PostToolUse')(context),
  additionalContext: context,
})

export function readCopilotCommand({ tool_name, tool_result }: JsonObject): FinishedCommand | undefined {
  if (!/^(?:bash|powershell)$/i.test(textOf(tool_name))) return undefined
  const result = textOf(objectOf(tool_result).text_result_for_llm)
  const [status, processId, exitCode] = copilotStatus.exec(result.slice(-maxStatusLength)) ?? []
  if (status === undefined) return undefined

  function output(): string {
    const [, file] = savedOutput.exec(result) ?? []
    const saved = file === undefined ? undefined : readFileTail(file)
    return commandOutput(saved?.toString() ?? result.slice(0, result.lastIndexOf('<')))
  }
  return { exitCode: Number(exitCode), processId, output, answer }
}

/** VS Code states only a status other than 0. */
export function readVscodeCommand({ tool_input, tool_response }: JsonObject): FinishedCommand | undefined {
  if (typeof tool_response !== 'string') return undefined
  const { text } = decodeOutput(tool_response)
  const [status = '', exitCode = 0] = vscodeStatus.exec(text.slice(-maxStatusLength)) ?? []
  const { isBackground, mode } = objectOf(tool_input)
  if (!status && (isBackground || mode === 'async' || vscodeUnfinished.test(text))) return undefined
  return {
    exitCode: Number(exitCode),
    output: () => commandOutput(text.slice(0, text.length - status.length)),
    answer,
  }
}
