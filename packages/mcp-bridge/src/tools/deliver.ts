import {
  A2AError,
  canonicalJson,
  errorMessage,
  fenceUntrusted,
  isA2AError,
  type JsonObject,
  messageKind,
  parseJson,
  type Redaction,
} from '@a2a/core'
import { z } from 'zod'
import { allowedPeer } from '../environment.ts'
import type { ToolContext } from '../tool.ts'
import { anyObject, describeRedactions, redactions, untrusted } from './schemas.ts'

export const peerUrl = z
  .string()
  .nullish()
  .describe("The peer's base URL, which the operator must have allowed. Leave it out for the usual peer")

export const peerReply = z.looseObject({
  status: z.enum(['absorbed', 'isolated', 'rejected']).optional(),
  packet_ref: z.string().optional(),
  reason: z.string().optional(),
  effect_summary: anyObject.optional(),
  ack: z.literal(true).optional(),
  untrusted,
  redacted: redactions.optional(),
})

type Delivery = {
  kind: 'packet' | 'result'
  message: Record<string, unknown>
  requestedUrl?: string | null
  signal: AbortSignal
}

/** The protocol fixes the order: kind, allowlist, key, and then the message itself. */
export async function deliver(bridge: ToolContext, { kind, message, requestedUrl, signal }: Delivery) {
  const actualKind = messageKind(message as JsonObject)
  if (actualKind !== kind) throw invalid(`this tool sends a ${kind}, and its keys make this a ${actualKind}`)
  const to = allowedPeer(bridge.env, requestedUrl ?? undefined)
  const signKey = bridge.signKey()
  if (!signKey)
    throw new A2AError('signing_required', 'signing required: the operator has not set A2A_SIGN_KEY')

  const redacted: Redaction[] = []
  const reply = await bridge.peer
    .sendMessage(strictCopy(message), {
      to,
      signKey,
      signal,
      onRedacted: (removed) => redacted.push(...removed),
    })
    .catch((error: unknown) => {
      throw markedUntrusted(error)
    })

  // An ack has no schema, so members of the peer's own choosing could pass for ours.
  const answer = 'ack' in reply ? { ack: reply.ack, type: reply.type, signature: reply.signature } : reply
  const { signature, ...said } = reply
  const [verdict, id] = 'ack' in reply ? ['acknowledged', 'ack'] : [reply.status, reply.packet_ref]
  return {
    value: { ...answer, untrusted: true as const, ...(redacted.length > 0 && { redacted }) },
    notice: [`The peer's answer: ${verdict}.`, ...describeRedactions(redacted)].join('\n'),
    untrusted: [{ id, type: 'reply', content: said }],
  }
}

/** MCP's own parser sets no limit on nesting, and lets lone surrogates through. */
function strictCopy(message: Record<string, unknown>): JsonObject {
  try {
    return parseJson(canonicalJson(message as JsonObject)) as JsonObject
  } catch (cause) {
    throw invalid(errorMessage(cause), { cause })
  }
}

/** These two failures can quote what the peer said, so only our own headline stays outside the fence. */
const headlines = new Map([
  ['transport_failure', 'transport failure'],
  ['protocol_violation', 'peer reply violates the protocol'],
])

function markedUntrusted(error: unknown): unknown {
  if (!isA2AError(error) || !headlines.has(error.code)) return error
  const fenced = fenceUntrusted([{ id: 'error', type: 'error', content: { error: error.message } }])
  return new A2AError(error.code, `${headlines.get(error.code)}:\n${fenced}`, { cause: error })
}

const invalid = (fault: string, options?: ErrorOptions): A2AError =>
  new A2AError('invalid_message', `local message invalid: ${fault}`, options)
