import { citeChain, createProof, type Missing, type ProofOptions, readMissingScope } from '@a2a/authority'
import { z } from 'zod'
import type { ToolCall } from '../agents/connection.ts'
import { metaKeys } from './meta.ts'

export type CallAuthority = Pick<ProofOptions, 'chain' | 'holder' | 'audience' | 'now'> & {
  /** Sends only the chain's hash. After `unknown_chain`, call again without this. */
  cite?: boolean
}

export type GuardedRequest = { method: string; params?: Record<string, unknown> & Pick<ToolCall, '_meta'> }

export type AuthorityResult = {
  record?: string | undefined
  refusal?: { code: string; detail: string; missing?: Missing | undefined } | undefined
  /** This chain covers one step only. Use it to repeat that step, and use the earlier chain for everything else. */
  granted?: string | undefined
}

/** Adds a chain and a new proof to the call's `_meta`. The result is valid for one `callTool`. */
export async function withAuthority(call: ToolCall, { cite, ...options }: CallAuthority): Promise<ToolCall> {
  const proof = await createProof({ ...options, action: call.name, args: call.arguments })
  const grant = cite ? citeChain(options.chain) : options.chain
  return { ...call, _meta: { ...call._meta, [metaKeys.grant]: grant, [metaKeys.proof]: proof } }
}

/** Does what `withAuthority` does for a request of another method, such as `tasks/get`. */
export async function requestWithAuthority(
  { method, params: { _meta, ...params } = {} }: GuardedRequest,
  authority: CallAuthority,
): Promise<Required<GuardedRequest>> {
  const call = await withAuthority({ name: method, arguments: params, _meta }, authority)
  return { method, params: { ...params, _meta: call._meta } }
}

const text = z.string().optional()
const refusal = z.object({ code: z.string(), detail: z.string(), missing: z.unknown().optional() }).optional()

/**
 * Reads what the server said about authority from a result, or from the `data` of an error. It verifies nothing.
 *
 * @throws if it is not in our form
 */
export function authorityIn({
  _meta = {},
}: {
  _meta?: Record<string, unknown> | undefined
}): AuthorityResult {
  const refused = refusal.parse(_meta[metaKeys.refusal])
  return {
    record: text.parse(_meta[metaKeys.record]),
    refusal: refused && {
      ...refused,
      missing: refused.missing === undefined ? undefined : readMissingScope(refused.missing),
    },
    granted: text.parse(_meta[metaKeys.granted]),
  }
}
