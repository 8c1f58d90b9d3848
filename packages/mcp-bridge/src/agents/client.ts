import { A2AError } from '@a2a/core'
import type { CallToolResult, Tool } from '@modelcontextprotocol/server'
import { AgentCache } from './cache.ts'
import { type Connection, type RequestOptions, sendCall, type ToolCall } from './connection.ts'
import { type AgentCard, type AgentDetails, agentNotFound } from './draft.ts'
import {
  agentMetaKey,
  digestIn,
  type Refusal,
  refusalIn,
  staleDefinition,
  toolNotInAgent,
} from './staleness.ts'

export interface AgentChange {
  /** The call was refused, and has not run. */
  call: ToolCall
  previous: AgentDetails
  /** This is `undefined` if the server that answered has no such agent. */
  current: AgentDetails | undefined
}

export interface AgentsClientOptions {
  /**
   * Shows the host a changed definition, and is awaited before the retry, which may run under either
   * definition. Return `false` to give up instead, for instance to let the model write the call again.
   */
  onChange(change: AgentChange): unknown
  /** The clock gives milliseconds. */
  now?: () => number
}

export interface AgentsClient {
  list(options?: RequestOptions): Promise<AgentCard[]>
  /** Loads one agent's instructions and tools. */
  load(name: string, options?: RequestOptions): Promise<AgentDetails>
  /** `agent` is the definition that the call was written from, however old, and not whatever is cached. */
  callTool(agent: AgentDetails, call: ToolCall, options?: RequestOptions): Promise<CallToolResult>
}

type Attempt = { result: CallToolResult } | { refusal: Refusal; cause: unknown }

/** Make one for each connection and set of credentials: what it caches may be private to them. */
export function agentsClient(
  client: Connection,
  { onChange, now = Date.now }: AgentsClientOptions,
): AgentsClient {
  const cache = new AgentCache(client, now)

  async function load(name: string, options?: RequestOptions): Promise<AgentDetails> {
    // During a deployment, a second request may reach a server that has the agent.
    const details = (await cache.details(name, options)) ?? (await cache.details(name, options))
    if (!details) throw new A2AError(agentNotFound.reason, `the server has no agent "${name}"`)
    return details
  }

  async function callTool(agent: AgentDetails, call: ToolCall, options?: RequestOptions) {
    const name = agent.agent
    const tool = toolOf(agent, call)
    if (!tool) throw new A2AError(toolNotInAgent.reason, `agent "${name}" has no tool "${call.name}"`)

    const attempt = async (definitions: AgentDetails[]): Promise<Attempt> => {
      const digests = definitions.flatMap((definition) => digestIn(definition) ?? [])
      const _meta = { ...call._meta, ...(digests.length > 0 && { [agentMetaKey]: { name, digests } }) }
      try {
        return { result: await sendCall(client, { ...call, _meta }, tool, options) }
      } catch (cause) {
        cache.expire(name)
        // Only a refusal of our echo says that the tool has not run. After anything else, it may have.
        const refusal = digests.length > 0 ? refusalIn(cause) : undefined
        if (!refusal) throw cause
        if ('current' in refusal) cache.keep(name, refusal.current)
        return { refusal, cause }
      }
    }

    const first = await attempt([agent])
    if ('result' in first) return first.result

    // A stale refusal carries the definition, as a separate request might reach the other version.
    const current = 'current' in first.refusal ? first.refusal.current : await cache.details(name, options)
    const hasChanged = !current || digestIn(current) !== digestIn(agent)
    if (hasChanged && (await onChange({ call, previous: agent, current })) === false) {
      throw notRun(name, call, first)
    }

    // The retry may reach either version too, so it names both.
    const second = await attempt(
      current && hasChanged && isCallStillValid(call, tool, current) ? [agent, current] : [agent],
    )
    if ('result' in second) return second.result
    throw notRun(name, call, second)
  }

  return { list: (options) => cache.list(options), load, callTool }
}

const toolOf = ({ tools }: AgentDetails, call: ToolCall) => tools.find(({ name }) => name === call.name)

/** A server ignores an argument that it does not know, which would turn `dryRun: true` into the real thing. */
function isCallStillValid(call: ToolCall, written: Tool, current: AgentDetails): boolean {
  const tool = toolOf(current, call)
  const declares = ({ inputSchema }: Tool, key: string) => Object.hasOwn(inputSchema.properties ?? {}, key)
  const keys = Object.keys(call.arguments ?? {})
  return tool !== undefined && keys.every((key) => declares(tool, key) || !declares(written, key))
}

function notRun(name: string, call: ToolCall, { refusal, cause }: Extract<Attempt, { cause: unknown }>) {
  const why = refusal.reason === staleDefinition.reason ? 'has changed; load it again' : 'is gone'
  return new A2AError(refusal.reason, `"${call.name}" was not run: agent "${name}" ${why}`, { cause })
}
