import type { Allow } from '@a2a/authority'
import {
  type JSONRPCRequest,
  ProtocolError,
  ProtocolErrorCode,
  type ServerContext,
} from '@modelcontextprotocol/server'
import { metaKeys } from './meta.ts'

/** A `tools/call` as it came. Middleware runs before the SDK has validated anything. */
export type Call = { action: string; args: unknown; chain: unknown; proof: unknown; ctx: ServerContext }

export function readCall({ params }: JSONRPCRequest, ctx: ServerContext): Call {
  const { name, arguments: args = {} } = params ?? {}
  if (typeof name !== 'string')
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, 'The call names no tool')
  const meta = ctx.mcpReq._meta
  return { action: name, args, chain: meta?.[metaKeys.grant], proof: meta?.[metaKeys.proof], ctx }
}

const allowKey = Symbol('allow')

export const withAllow = (ctx: ServerContext, allow: Allow): ServerContext =>
  Object.assign({}, ctx, { [allowKey]: allow })

/** Inside a guarded tool: who is calling, and the chain to delegate from. */
export const allowOf = (ctx: ServerContext): Allow | undefined => (ctx as { [allowKey]?: Allow })[allowKey]
