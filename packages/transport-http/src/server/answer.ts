import { type ServerResponse, STATUS_CODES } from 'node:http'
import { canonicalJson, type RefusalCode, type Reply } from '@a2a/core'

/** An HTTP response that has not been sent. `headers` holds only values of our own making. */
export type Answer = { status: number; body: string; headers?: Record<string, string> }

// Clients retry 408, 429 and 5xx. Every outcome of the protocol itself is a 200.
const httpStatus: Record<RefusalCode, number> = {
  bad_request: 400,
  invalid_json: 400,
  forbidden_origin: 403,
  request_timeout: 408,
  payload_too_large: 413,
  rate_limited: 429,
  internal_error: 500,
  overloaded: 503,
  unsupported_version: 200,
  bad_signature: 200,
  replay_or_stale: 200,
  content_policy: 200,
  negotiation_limit: 200,
  immutable_constraint: 200,
  hard_gate: 200,
  schema_invalid: 200,
  negotiation_unsupported: 200,
  missing_id: 200,
  unsupported_method: 200,
  invalid_text: 200,
  limit_exceeded: 200,
  quota_exceeded: 200,
  id_conflict: 200,
  excluded_by_constraint: 200,
  invalid_envelope: 200,
  invalid_invite: 200,
}

export function answerFor({ message, refusal }: Reply): Answer {
  const answer: Answer = { status: refusal ? httpStatus[refusal.code] : 200, body: canonicalJson(message) }
  if (refusal?.retryAfterSeconds !== undefined) {
    answer.headers = { 'Retry-After': String(Math.ceil(refusal.retryAfterSeconds)) }
  }
  return answer
}

export function sendAnswer(response: ServerResponse, answer: Answer): void {
  response.writeHead(answer.status, headersOf(answer)).end(answer.body)
}

/** The last response of a connection, ready for the socket. */
export function lastAnswerText(answer: Answer, method?: string): string {
  const headers = { ...headersOf(answer), Date: new Date().toUTCString(), Connection: 'close' }
  return [
    `HTTP/1.1 ${answer.status} ${STATUS_CODES[answer.status]}`,
    ...Object.entries(headers).map(([name, value]) => `${name}: ${value}`),
    '',
    method === 'HEAD' ? '' : answer.body,
  ].join('\r\n')
}

function headersOf({ body, headers }: Answer): Record<string, string | number> {
  return { 'Content-Type': 'application/json', 'Content-Length': Buffer.byteLength(body), ...headers }
}
