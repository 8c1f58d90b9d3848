import { A2AError } from '@a2a/core'
import { z } from 'zod'
import { type AgentCard, agentCard, type ModelRoutingHint, modelRoutingHint } from './draft.ts'

export interface Agent extends Omit<AgentCard, 'capabilities'> {
  capabilities: readonly string[]
  instructions?: string
  modelRoutingHint?: ModelRoutingHint
  /** These are names of the server's tools. Agents may share a tool, and membership grants nothing. */
  tools: readonly string[]
}

const agentList = z.array(
  agentCard.extend({
    instructions: z.string().optional(),
    modelRoutingHint: modelRoutingHint.optional(),
    tools: z.array(z.string()).transform((names) => [...new Set(names)]),
  }),
)

/** Validates the agents, and returns copies sorted by name. */
export function checkAgents(agents: readonly Agent[]): Agent[] {
  const parsed = agentList.safeParse(agents)
  if (!parsed.success) {
    throw new A2AError('invalid_agent_definition', `invalid agents: ${z.prettifyError(parsed.error)}`)
  }
  const sorted = parsed.data.sort((a, b) => (a.name < b.name ? -1 : 1))
  const duplicate = sorted.find(({ name }, index) => name === sorted[index - 1]?.name)
  if (duplicate) throw new A2AError('invalid_agent_definition', `two agents are named "${duplicate.name}"`)
  return sorted
}
