import { A2AError, formatJson, type JsonObject, maxBodyBytes } from '@a2a/core'
import { z } from 'zod'
import type { Tool } from '../tool.ts'
import { defineCommitmentTool } from './define-tool.ts'

export type JobTool = {
  /** Tells a model when to call it. */
  description?: string
  /** By default, any object is accepted. */
  inputSchema?: z.ZodObject
  /** The job is promised within this time. The default is an hour. */
  withinMs?: number
}

/** @throws A2AError `invalid_option` */
export function jobTools(actions: string[], offered: Record<string, JobTool> = {}): Tool[] {
  const unknownAction = Object.keys(offered).find((action) => !actions.includes(action))
  if (unknownAction !== undefined)
    throw new A2AError('invalid_option', `the peer has no job called ${unknownAction}`)
  return actions.map((action) =>
    jobTool(action, Object.hasOwn(offered, action) ? offered[action] : undefined),
  )
}

function jobTool(action: string, { description, inputSchema, withinMs }: JobTool = {}): Tool {
  if (withinMs !== undefined && !(withinMs > 0 && Number.isFinite(withinMs)))
    throw new A2AError('invalid_option', `withinMs of the job ${action} must be a positive number`)
  return defineCommitmentTool({
    // An action's name may contain `:` and `/`, but a tool's name may not.
    name: action.replace(/[:/]/g, '_'),
    title: `Start the job ${action}`,
    description: description ?? `Start the job ${action}. It takes a while, and is promised by a deadline.`,
    annotations: { readOnlyHint: false, idempotentHint: false },
    inputSchema: inputSchema ?? z.looseObject({}),
    startsTask: true,

    run: (args, commitments, { peer }) =>
      commitments.admit(async (requester) => {
        if (Buffer.byteLength(formatJson(args)) > maxBodyBytes)
          throw new A2AError('too_large', `a job's arguments may hold ${maxBodyBytes} bytes`)
        return peer.jobs.admit({ ...requester, action, args: args as JsonObject, withinMs })
      }),
  })
}
