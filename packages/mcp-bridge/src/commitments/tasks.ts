// The SDK's own extension takes a store that sees no request and makes its own tasks, so it is not used here.
import {
  MissingRequiredClientCapabilityError,
  ProtocolError,
  ProtocolErrorCode,
  type Result,
  type ServerContext,
  type ServerExtension,
} from '@modelcontextprotocol/server'
import { declaresTasksExtension, TASKS_EXTENSION_ID } from '@modelcontextprotocol/server/ext/tasks'
import { z } from 'zod'
import type { BridgePeer } from '../peer.ts'
import { deskFor } from './desk.ts'
import { describeState, isOpen, metaOf, resultOf, type Standing } from './standing.ts'

export const taskMethods = ['tasks/get', 'tasks/update', 'tasks/cancel'] as const

const pollIntervalMs = 1000
const params = z.looseObject({ taskId: z.string() })

/** `failed` is for work that the server did not do. A job's own error is a tool's error, and so `completed`. */
function statusOf(standing: Standing) {
  const { state, reason } = standing
  if (isOpen(standing)) return 'working'
  if (state === 'cancelled') return 'cancelled'
  return state === 'lapsed' || (state === 'failed' && reason !== 'error') ? 'failed' : 'completed'
}

export const taskOf = (standing: Standing) => ({
  taskId: standing.id,
  status: statusOf(standing),
  statusMessage: describeState(standing),
  createdAt: standing.admitted_at,
  lastUpdatedAt: standing.updated_at,
  ttlMs: null,
  pollIntervalMs,
  _meta: metaOf(standing),
})

function taskWithEnd(standing: Standing): Result {
  const task = taskOf(standing)
  if (task.status === 'failed')
    return { ...task, error: { code: ProtocolErrorCode.InternalError, message: task.statusMessage } }
  if (task.status !== 'completed') return task
  const isError = standing.state !== 'completed'
  return { ...task, result: { resultType: 'complete', ...resultOf(standing), ...(isError && { isError }) } }
}

/** Shows commitments as tasks. None ever asks for input, so `tasks/update` only acknowledges. */
export function tasksExtension(peer: BridgePeer): ServerExtension {
  return {
    id: TASKS_EXTENSION_ID,
    setup(server) {
      for (const method of taskMethods) {
        server.setRequestHandler(method, { params }, async ({ taskId }, ctx) => {
          demandTasks(method, ctx)
          const desk = deskFor(peer, ctx, method, { taskId })
          const outcome = await (method === 'tasks/cancel' ? desk.cancel(taskId) : desk.get(taskId))
          if (outcome.refusal) {
            const { message, _meta } = outcome.refusal
            throw new ProtocolError(ProtocolErrorCode.InvalidParams, message, { _meta })
          }
          return { resultType: 'complete', ...(method === 'tasks/get' && taskWithEnd(outcome.standing)) }
        })
      }
    },
  }
}

function demandTasks(method: string, ctx: ServerContext): void {
  // To a 2025 client these names mean an earlier design, which is not served.
  if (ctx.mcpReq.envelope === undefined)
    throw new ProtocolError(ProtocolErrorCode.MethodNotFound, 'Method not found')
  if (declaresTasksExtension(ctx)) return
  throw new MissingRequiredClientCapabilityError(
    { requiredCapabilities: { extensions: { [TASKS_EXTENSION_ID]: {} } } },
    `${method} needs the extension ${TASKS_EXTENSION_ID} to be declared`,
  )
}
