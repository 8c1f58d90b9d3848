import type { JsonObject } from '@a2a/core'

/** This is what one host's event says of a command that has ended. */
export type FinishedCommand = {
  /** It is `failed` where the host reports a failure without its status. */
  exitCode: number | 'failed'
  /** This tells commands apart where the host gives a call no id. */
  processId?: string
  output(): string
  answer(context: string): JsonObject
}

/** Most hosts take context in the form that Claude Code does, which has to name the event. */
export const nestedAnswer =
  (hookEventName: string) =>
  (additionalContext: string): JsonObject => ({ hookSpecificOutput: { hookEventName, additionalContext } })
