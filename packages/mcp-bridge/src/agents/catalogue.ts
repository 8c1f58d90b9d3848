import { digestOf } from '@a2a/crypto'
import { ProtocolError, ProtocolErrorCode, type Tool } from '@modelcontextprotocol/server'
import type { Agent } from './agent.ts'
import {
  type AgentCard,
  type AgentDetails,
  type AgentPage,
  agentNotFound,
  type CacheHints,
  invalidAgentDefinition,
} from './draft.ts'
import { agentMetaKey } from './staleness.ts'
import { wireError } from './wire-error.ts'

/** The catalogue is what the server offers one caller at one moment. */
export interface Catalogue {
  /** The agents are sorted by name. */
  agents: Agent[]
  tools: Map<string, Tool>
  hasTool(name: string): boolean
  hints: CacheHints
}

export function listAgents(catalogue: Catalogue, cursor: string | undefined, pageSize: number): AgentPage {
  const after = cursor === undefined ? '' : nameIn(cursor)
  const rest = catalogue.agents.filter((agent) => agent.name > after && isVisible(agent, catalogue))
  const agents = rest.slice(0, pageSize).map(cardOf)
  const last = rest.length > pageSize ? agents.at(-1) : undefined
  return { agents, ...(last && { nextCursor: cursorAfter(last.name) }), ...catalogue.hints }
}

export function getAgent(catalogue: Catalogue, name: string): AgentDetails {
  const agent = catalogue.agents.find((each) => each.name === name && isVisible(each, catalogue))
  if (!agent) throw wireError(agentNotFound, 'Agent not found')

  const missing = agent.tools.filter((tool) => isMissing(tool, catalogue))
  if (missing.length > 0) {
    const message = `Agent "${name}" names tools that this server lacks: ${missing.join(', ')}`
    throw wireError(invalidAgentDefinition, message)
  }

  const { instructions, modelRoutingHint } = agent
  const tools = agent.tools.flatMap((tool) => catalogue.tools.get(tool) ?? [])
  // Passing through JSON keeps only what goes on the wire.
  const definition = JSON.parse(JSON.stringify({ agent: name, tools, instructions, modelRoutingHint }))
  const digest = digestOf({ ...cardOf(agent), ...definition })
  return { ...definition, ...catalogue.hints, _meta: { [agentMetaKey]: { digest } } }
}

const cardOf = ({ name, description, capabilities }: Agent): AgentCard => ({
  name,
  ...(description !== undefined && { description }),
  capabilities: [...capabilities],
})

const isMissing = (tool: string, { tools, hasTool }: Catalogue): boolean => !tools.has(tool) && !hasTool(tool)

/** An agent is hidden from a caller who is denied every one of its tools. */
const isVisible = ({ tools }: Agent, catalogue: Catalogue): boolean =>
  tools.length === 0 || tools.some((tool) => catalogue.tools.has(tool) || isMissing(tool, catalogue))

// A cursor holds a name and not a position, so it stays good on a server with other agents.
const cursorAfter = (name: string): string => Buffer.from(name).toString('base64url')

function nameIn(cursor: string): string {
  const name = Buffer.from(cursor, 'base64url').toString()
  if (cursorAfter(name) !== cursor) throw new ProtocolError(ProtocolErrorCode.InvalidParams, 'Invalid cursor')
  return name
}
