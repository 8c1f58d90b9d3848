import { formatJson } from '@a2a/core'
import type { McpServer, ServerContext, ToolAnnotations } from '@modelcontextprotocol/server'
import type { z } from 'zod'
import type { Environment } from './environment.ts'
import type { BridgePeer, FolderReader } from './peer.ts'
import { askToRetry } from './store-failure.ts'

/** What the operator chose. No argument of a tool can change it. */
export type Bridge = {
  peer: BridgePeer
  project: string | undefined
  /** The one voice that all feedback through this bridge has. */
  reporter: string
  env: Environment
  signKey(): string | undefined
  readFolder: FolderReader | undefined
}

export type Tool = { name: string; register(server: McpServer, bridge: Bridge): void }

export type ToolDefinition<Input extends z.ZodObject, Output extends z.ZodObject> = {
  name: string
  title: string
  /** Tells a model when to call it. */
  description: string
  annotations: ToolAnnotations
  inputSchema: Input
  outputSchema: Output
  /** A host shows its model `text`, `value` or both, so each must stand alone. What it throws is a tool error. */
  run(
    input: z.output<Input>,
    bridge: Bridge,
    request: ServerContext,
  ): Promise<{ value: z.input<Output>; text: string }>
}

export function defineTool<Input extends z.ZodObject, Output extends z.ZodObject>({
  name,
  run,
  ...config
}: ToolDefinition<Input, Output>): Tool {
  return {
    name,
    register(server, bridge) {
      server.registerTool<z.ZodObject, z.ZodObject>(name, config, async (input, request) => {
        const { value, text } = await run(input as z.output<Input>, bridge, request).catch(askToRetry)
        // Exact numbers become plain and NaN becomes null, so that what is validated is what is sent.
        return { content: [{ type: 'text', text }], structuredContent: JSON.parse(formatJson(value)) }
      })
    },
  }
}
