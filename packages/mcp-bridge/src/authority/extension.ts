import { randomBytes } from 'node:crypto'
import type { Authorizer, Decision } from '@a2a/authority'
import { A2AError } from '@a2a/core'
import type { Identity } from '@a2a/crypto'
import type { ServerExtension } from '@modelcontextprotocol/server'
import { rethrowAsRetryable } from '../store-failure.ts'
import { readCall } from './call.ts'
import { type ConsentRequired, type Consents, consentsBy } from './consent.ts'
import { type GuardedCall, guardCall } from './guard.ts'
import { extensionId } from './meta.ts'
import { createRounds } from './rounds.ts'

export type AuthorityOptions = {
  authorizer: Authorizer
  /** This is awaited before the tool runs or the refusal is sent. The caller gets its result. If it throws, no tool runs. */
  onDecision?:
    | ((decision: Decision, call: GuardedCall) => string | undefined | Promise<string | undefined>)
    | undefined
  /**
   * Consent is signed with this key, which is the person's own. The question goes to the client that made the call, and
   * whoever runs that client can say yes. So set this only where the client is the person's own, or narrow it with
   * `mayAsk`.
   */
  issuer?: Identity | undefined
  /** Use this instead of `issuer` when consents are kept and signed elsewhere. */
  consents?: Consents | undefined
  /** Decides whether this caller may answer for the person. By default, every caller may. */
  mayAsk?: ((refusal: ConsentRequired, call: GuardedCall) => boolean | Promise<boolean>) | undefined
  /** These methods, such as `tasks/get`, are guarded too. A grant names them as it does tools. */
  methods?: readonly string[] | undefined
  /**
   * This key of at least 32 bytes authenticates the state between rounds of a call. Replicas must share it. The
   * default is random.
   */
  stateKey?: Uint8Array | string | undefined
  now?: (() => number) | undefined
}

/**
 * Requires a grant for every `tools/call`, for a McpServer's `extensions` option. Make it once, outside the factory
 * of servers, or each request would get a new key for its state.
 *
 * @throws A2AError `invalid_option`
 */
export function authorityExtension(options: AuthorityOptions): ServerExtension {
  const { authorizer, issuer, stateKey = randomBytes(32), now = Date.now } = options
  const { onDecision = () => undefined, mayAsk = () => true, methods = [] } = options
  if (Buffer.byteLength(stateKey) < 32)
    throw new A2AError('invalid_option', 'stateKey needs at least 32 bytes')
  if (issuer && options.consents) throw new A2AError('invalid_option', 'give issuer or consents, not both')
  const consents = issuer ? consentsBy(issuer, authorizer.audiences, now) : options.consents
  const rounds = createRounds(authorizer, stateKey, now)

  return {
    id: extensionId,
    setup({ mcp, use, capability }) {
      capability({ audiences: [...authorizer.audiences] })
      const parts = { authorizer, rounds, mcp, consents, mayAsk, onDecision }
      for (const method of ['tools/call', ...methods]) {
        use(method, async (request, ctx, next) =>
          guardCall(readCall(request, ctx), async (toolCtx) => next(request, toolCtx), parts).catch(
            rethrowAsRetryable,
          ),
        )
      }
    },
  }
}
