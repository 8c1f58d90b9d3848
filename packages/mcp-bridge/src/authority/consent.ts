import { consentScope, type Deny, describeActions, findOwnHop } from '@a2a/authority'
import { isA2AError } from '@a2a/core'
import type { Identity } from '@a2a/crypto'
import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type ElicitRequestFormParams,
  type McpServer,
  type ServerContext,
} from '@modelcontextprotocol/server'

export type ConsentRequired = Extract<Deny, { code: 'consent_required' }>

export const consentSeconds = 600

/** Nobody reads more, and a grant of this much still fits in a token. */
const maxQuestionLength = 2000
const maxShownValueLength = 200

/** Long values that the old grant left wholly open stay open. All others are shown, and fixed. */
export function openArguments({ grant, missing }: ConsentRequired): string[] {
  const limits = new Map(Object.entries(missing.isActionGranted ? (grant.actions[missing.action] ?? {}) : {}))
  return Object.entries(missing.covered)
    .filter(([, value]) => JSON.stringify(value).length > maxShownValueLength)
    .filter(([name]) => (limits.get(name)?.kind ?? 'anything') === 'anything')
    .map(([name]) => name)
}

/** `undefined` if the workflow is not the issuer's, or the grant cannot be shown whole. */
export function questionFor(refusal: ConsentRequired, issuer: Identity): ElicitRequestFormParams | undefined {
  const { grant, missing, detail } = refusal
  if (findOwnHop(grant, issuer)?.depth !== 0) return undefined
  try {
    const [step] = describeActions(consentScope(missing, openArguments(refusal)))
    const message = [
      `In your workflow ${grant.workflow}, ${detail}.`,
      `Allow the holder of key ${grant.holder} to call this, any number of times for ${consentSeconds / 60} minutes?`,
      step,
    ].join('\n')
    const requestedSchema = { type: 'object', properties: {} } as const
    return message.length <= maxQuestionLength ? { mode: 'form', message, requestedSchema } : undefined
  } catch (error) {
    if (isA2AError(error)) return undefined
    throw error
  }
}

/** A 2026-07-28 client repeats the call with its answer. An earlier one answers a request, if it can be sent one. */
export function wayToAsk(mcp: McpServer, ctx: ServerContext): 'input_required' | 'request' | undefined {
  const envelope: Record<string, unknown> = ctx.mcpReq.envelope ?? {}
  const perRequest = envelope[CLIENT_CAPABILITIES_META_KEY] as ClientCapabilities | undefined
  const modes = (perRequest ?? mcp.server.getClientCapabilities())?.elicitation
  // No mode at all means forms.
  if (!modes || (modes.url && !modes.form)) return undefined
  return perRequest ? 'input_required' : 'request'
}
