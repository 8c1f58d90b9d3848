import { parseOrUndefined } from './events/json-values.ts'
import { hookTimeoutSeconds } from './launcher.ts'

/** OpenCode has no command hooks, so this plugin hands its events to ours. */
export const pluginSource = (
  command: string[],
): string => `// "a2a install opencode" writes this file, and replaces any change to it.
import { execFile } from 'node:child_process'

const a2aHook = ${JSON.stringify(command)}

// A hook that fails or is missing gives no answer, and the agent's work goes on.
const send = (event) =>
  new Promise((resolve) => {
    const options = { timeout: ${hookTimeoutSeconds * 1000}, windowsHide: true }
    const { stdin } = execFile(a2aHook[0], a2aHook.slice(1), options, (_, stdout) => resolve(stdout))
    stdin.on('error', () => {}).end(JSON.stringify(event))
  })
    .then((stdout) => JSON.parse(stdout).additionalContext)
    .catch(() => undefined)

const sendCommand = (cwd, session_id, tool_use_id, tool_input, tool_response) =>
  send({ hook_event_name: 'PostToolUse', tool_name: 'bash', cwd, session_id, tool_use_id, tool_input, tool_response })

export default {
  id: 'a2a',

  // OpenCode 1 calls this.
  server: async ({ directory: cwd }) => ({
    async event({ event: { type, properties } }) {
      const hook_event_name = { 'session.created': 'SessionStart', 'session.idle': 'Stop' }[type]
      if (hook_event_name) await send({ hook_event_name, cwd, session_id: properties.sessionID })
    },
    async 'tool.execute.after'({ tool, sessionID, callID, args }, result) {
      if (tool !== 'bash') return
      const context = await sendCommand(cwd, sessionID, callID, args, { output: result.output, exit: result.metadata?.exit })
      if (context) result.output += '\\n\\n' + context
    },
  }),

  // OpenCode 2 calls this, after the first session has been created.
  async setup({ location: { directory: cwd }, tool: tools, event: events }) {
    await tools.hook('execute.after', async (call) => {
      if (call.tool !== 'shell' || !call.result) return
      const text = await sendCommand(cwd, call.sessionID, call.id, call.input, call.result.output)
      if (text) call.result = { ...call.result, content: [...call.result.content, { type: 'text', text }] }
    })

    const unloading = new AbortController()
    async function followTurns() {
      for await (const { type, data } of events.subscribe({ signal: unloading.signal })) {
        const [, step] = /^session\\.execution\\.(started|succeeded|failed|interrupted)$/.exec(type) ?? []
        if (step) await send({ hook_event_name: step === 'started' ? 'SessionStart' : 'Stop', cwd, session_id: data.sessionID })
      }
    }
    followTurns().catch(() => {})
    return () => unloading.abort()
  },
}
`

/** Returns the program and arguments that a plugin of ours runs, or `undefined` for any other text. */
export function pluginCommandIn(source: string): string[] | undefined {
  const command = parseOrUndefined(/^const a2aHook = (\[.*\])/m.exec(source)?.[1] ?? '')
  return Array.isArray(command) ? command.map(String) : undefined
}
