import { randomUUID } from 'node:crypto'
import type { JsonObject, JsonValue, Receiver, Refusal, RefusalCode } from '@a2a/core'
import type { RouteRequest } from '@a2a/transport-http'
import { Extensions, HTTP_EXTENSION_HEADER, Message, Role } from '@a2a-js/sdk'
import { extensionUri, mediaType } from './card.ts'
import { deliver } from './deliver.ts'
import { readMessage } from './read-message.ts'

/** Answers one JSON-RPC method, and throws one of the SDK's errors if the call is at fault. */
export type Method = (call: {
  receiver: Receiver
  params: JsonValue | undefined
  http: RouteRequest
}) => Promise<{ result: JsonObject; headers?: Record<string, string> }>

/** Every answer here is an HTTP 200, so the metadata has to say what 429, 500 and 503 say elsewhere. */
const retryable: ReadonlySet<RefusalCode> = new Set([
  'rate_limited',
  'overloaded',
  'quota_exceeded',
  'internal_error',
])

/** A refusal comes back as a Message too, since an error could not carry the signed rejection. */
export const sendMessage: Method = async ({ receiver, params, http }) => {
  const { caller, context, credentials, isLocal, headers } = http
  const { data, contextId } = readMessage(params)
  const { message, refusal, record } = await deliver(receiver, data, {
    caller,
    context,
    credentials,
    isLocal,
  })
  const advice = refusal && retryAdvice(refusal)

  const reply = Message.toJSON({
    messageId: randomUUID(),
    contextId: contextId || randomUUID(),
    taskId: '',
    role: Role.ROLE_AGENT,
    parts: [{ content: { $case: 'data', value: message }, mediaType, filename: '', metadata: undefined }],
    metadata: (advice ?? record) ? { [extensionUri]: { ...advice, decision: record } } : undefined,
    extensions: [extensionUri],
    referenceTaskIds: [],
  })
  const isActivated = Extensions.parseServiceParameter(headers['a2a-extensions']).includes(extensionUri)
  return {
    result: { message: reply as JsonObject },
    headers: {
      ...(record !== undefined && { 'A2A-Decision': record }),
      ...(isActivated && { [HTTP_EXTENSION_HEADER]: extensionUri }),
      ...(advice?.retryAfterSeconds !== undefined && { 'Retry-After': String(advice.retryAfterSeconds) }),
    },
  }
}

function retryAdvice({ code, retryAfterSeconds }: Refusal) {
  return {
    refusal: code,
    retryable: retryable.has(code),
    retryAfterSeconds: retryAfterSeconds && Math.ceil(retryAfterSeconds),
  }
}
