export type { Agent } from './agent.ts'
export type { AgentCard, AgentDetails, ModelRoutingHint } from './draft.ts'
export { type AgentsOptions, agentsExtension } from './extension.ts'
export { agentMetaKey } from './staleness.ts'
