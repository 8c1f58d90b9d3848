import type { CallToolResult } from '@modelcontextprotocol/server'
import { declaresTasksExtension } from '@modelcontextprotocol/server/ext/tasks'
import type { z } from 'zod'
import { defineRawTool, type Tool, type ToolContext, type ToolDescription } from '../tool.ts'
import { type CallerCommitments, type CommitmentOutcome, callerCommitments } from './caller-commitments.ts'
import { commitmentStatusSchema, statusResult } from './status.ts'
import { taskOf } from './tasks.ts'

type Definition<Input extends z.ZodObject> = ToolDescription<Input> & {
  /** If this is set, a client that supports tasks gets a task instead of a result. */
  startsTask?: boolean
  run(input: z.output<Input>, commitments: CallerCommitments, bridge: ToolContext): Promise<CommitmentOutcome>
}

export function defineCommitmentTool<Input extends z.ZodObject>(definition: Definition<Input>): Tool {
  const { run, startsTask, ...described } = definition
  return defineRawTool({
    ...described,
    outputSchema: commitmentStatusSchema,
    async run(input, bridge, ctx) {
      const outcome = await run(input, callerCommitments(bridge.peer, ctx, described.name, input), bridge)
      if (outcome.refusal) {
        const { message: text, _meta } = outcome.refusal
        return { isError: true, content: [{ type: 'text', text }], _meta }
      }
      if (!startsTask || !declaresTasksExtension(ctx)) return statusResult(outcome.status)
      return { resultType: 'task', ...taskOf(outcome.status) } as unknown as CallToolResult
    },
  })
}
