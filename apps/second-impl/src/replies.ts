import { type JsonObject, objectOf } from './json.ts'

const HTTP_STATUSES = new Map([
  ['invalid json', 400],
  ['bad_request', 400],
  ['forbidden_origin', 403],
  ['request_timeout', 408],
  ['payload_too_large', 413],
  ['internal_error', 500],
  ['overloaded', 503],
])

export const rejected = (ref: string, reason: string): JsonObject =>
  objectOf({ packet_ref: ref, status: 'rejected', reason })

export const isolated = (ref: string): JsonObject =>
  objectOf({
    packet_ref: ref,
    status: 'isolated',
    reason: 'isolated: this receiver never puts a packet to use',
  })

export const ack = (kind: 'profile' | 'result'): JsonObject => objectOf({ ack: true, type: `${kind}_ack` })

export function prefixOf(reply: JsonObject): string {
  const reason = reply.get('reason')
  return typeof reason === 'string' ? (reason.split(':', 1)[0] ?? '') : ''
}

export const httpStatusOf = (reply: JsonObject): number => HTTP_STATUSES.get(prefixOf(reply)) ?? 200
