// This runs after every command of an agent, so it and its parts import only types from our packages.
import { resolve } from 'node:path'
import type { JsonObject } from '@a2a/core'
import { readClaudeCodeCommand } from './events/claude-code.ts'
import { readCodexCommand } from './events/codex.ts'
import { readCopilotCommand, readVscodeCommand } from './events/copilot.ts'
import { readCursorCommand } from './events/cursor.ts'
import type { FinishedCommand } from './events/finished-command.ts'
import { readGeminiCommand } from './events/gemini.ts'
import { objectOf, textOf } from './events/json-values.ts'
import { readOpenCodeCommand } from './events/opencode.ts'
import type { HostName } from './names.ts'

export type HostEvent = {
  /** Names the agent's run: the session, and the subagent within it if there is one. It does not depend on the HOST argument. */
  run: string | undefined
  folder: string | undefined
} & (
  | {
      /** A session starts, or a turn, a subagent or a session ends. */
      kind: 'start' | 'end'
    }
  | {
      kind: 'command'
      /** This is the same for two deliveries of one event, and differs between two commands. */
      id: string | undefined
      command: string
      hasFailed: boolean
      output(): string
      answer(context: string): JsonObject
    }
)

const startEvent = /^sessionStart$/i
const endEvent = /^(?:stop|subagentStop|afterAgent|sessionEnd)$/i

/** A shell gives this status to a command that Ctrl-C ended. */
const interrupted = 130

/** Returns `undefined` for any other event or tool, and for a command that has not run to an end that we know. */
export function readHostEvent(host: HostName, event: JsonObject): HostEvent | undefined {
  const name = textOf(event.hook_event_name)
  const place = { run: runOf(event), folder: folderOf(event) }
  // Compaction is reported as a start, in the middle of a run.
  if (startEvent.test(name)) return event.source === 'compact' ? undefined : { ...place, kind: 'start' }
  if (endEvent.test(name)) return { ...place, kind: 'end' }

  const finished = readCommand(host, event)
  if (finished === undefined || finished.exitCode === interrupted) return undefined
  const { exitCode, processId = '', output, answer } = finished
  // Parallel commands can end within one millisecond.
  const idByTime = event.timestamp ? `${event.timestamp}/${processId}` : undefined
  return {
    ...place,
    kind: 'command',
    id: textOf(event.tool_use_id) || idByTime,
    command: textOf(objectOf(event.tool_input).command),
    hasFailed: exitCode !== 0,
    output,
    answer,
  }
}

/** Cursor, VS Code and Copilot CLI also run Claude Code's hooks, each with its own payload, so the payload's shape decides. */
function readCommand(host: HostName, event: JsonObject): FinishedCommand | undefined {
  if (host === 'opencode') return readOpenCodeCommand(event)
  const name = textOf(event.hook_event_name)
  if (event.cursor_version || name.startsWith('postToolUse')) return readCursorCommand(event)
  if (name === 'AfterTool') return readGeminiCommand(event)
  if (event.tool_name === 'run_in_terminal') return readVscodeCommand(event)
  if (event.tool_result) return readCopilotCommand(event)
  return typeof event.tool_response === 'string' ? readCodexCommand(event) : readClaudeCodeCommand(event)
}

function runOf(event: JsonObject): string | undefined {
  const session = textOf(event.conversation_id ?? event.session_id ?? event.sessionId)
  const subagent = textOf(event.agent_id ?? event.subagent_id)
  if (!session) return undefined
  // Copilot gives a subagent its own id as the session in some events, and its parent's in others.
  if (subagent) return `${subagent === session ? textOf(event.parent_agent_id) : session}/${subagent}`
  // The end of a subagent that is not named must not end its parent's run.
  return /^subagentStop$/i.test(textOf(event.hook_event_name)) ? undefined : session
}

/** Cursor runs a user's hooks in its own folder, and may leave `cwd` empty. Gemini CLI and OpenCode let a call choose its folder. */
function folderOf({ cwd, workspace_roots, tool_input }: JsonObject): string | undefined {
  const base = textOf(cwd) || textOf(Array.isArray(workspace_roots) ? workspace_roots[0] : undefined)
  const { dir_path, workdir } = objectOf(tool_input)
  const chosen = textOf(dir_path ?? workdir)
  return (base && chosen ? resolve(base, chosen) : base) || undefined
}
