import { parseOrUndefined } from './events/json-values.ts'
import { hookTimeoutSeconds } from './launcher.ts'

/** OpenCode has no command hooks, so this plugin hands its events to ours. */
export const pluginSource = (
  command: string[],
): string => `// "a2a install opencode" writes this file, and replaces any change to it.
import { execFile } from 'node:child_process'

const a2aHook = ${JSON.stringify(command)}

export const A2APlugin = async ({ directory }) => {
  // A hook that fails or is missing gives no answer, and the agent's work goes on.
  const send = (event) =>
    new Promise((resolve) => {
      const options = { timeout: ${hookTimeoutSeconds * 1000}, windowsHide: true }
      const { stdin } = execFile(a2aHook[0], a2aHook.slice(1), options, (_, stdout) => resolve(stdout))
      stdin.on('error', () => {}).end(JSON.stringify({ ...event, cwd: directory }))
    })
      .then(JSON.parse)
      .catch(() => undefined)

  return {
    async event({ event: { type, properties } }) {
      if (type === 'session.created' || type === 'session.idle')
        await send({ hook_event_name: type, session_id: properties.sessionID ?? properties.info?.id })
    },

    async 'tool.execute.after'({ tool, sessionID, callID, args }, result) {
      if (tool !== 'bash') return
      const answer = await send({
        hook_event_name: 'tool.execute.after',
        session_id: sessionID,
        tool_name: tool,
        tool_use_id: callID,
        tool_input: args,
        tool_response: result,
      })
      if (answer?.additionalContext) result.output += \`\\n\\n\${answer.additionalContext}\`
    },
  }
}
`

/** Returns the program and arguments that a plugin of ours runs, or `undefined` for any other text. */
export function pluginCommandIn(source: string): string[] | undefined {
  const command = parseOrUndefined(/^const a2aHook = (\[.*\])/m.exec(source)?.[1] ?? '')
  return Array.isArray(command) ? command.map(String) : undefined
}
