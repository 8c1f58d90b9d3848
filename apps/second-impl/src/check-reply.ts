import { type JsonObject, member } from './json.ts'
import { hardGateFault, kindOf, UNKNOWN } from './message.ts'
import { prefixOf } from './replies.ts'
import { schemaFault } from './schemas.ts'
import { verify } from './signature.ts'
import { isUsable } from './text.ts'

/** Why a client must refuse this reply to `sent`, if it must (STRICT-CLIENT-6 to 10). */
export function replyFault(
  sent: JsonObject,
  httpStatus: number,
  reply: JsonObject,
  key: string | undefined,
): string | undefined {
  if (key && !reply.has('signature')) return 'it has no signature; does the peer have the key?'
  if (key && !verify(reply, key)) return 'its signature does not verify; does the peer have the same key?'
  if (httpStatus !== 200 && reply.get('status') !== 'rejected')
    return `HTTP ${httpStatus} without a rejection`
  if (reply.get('ack') === true && !reply.has('status')) {
    const kind = kindOf(sent)
    return kind === 'packet' || kind === 'negotiation' ? `an ack is no answer to a ${kind}` : undefined
  }
  return hardGateFault(reply) ?? schemaFault('result', reply) ?? refFault(sent, reply)
}

function refFault(sent: JsonObject, reply: JsonObject): string | undefined {
  const ids = [sent.get('id'), sent.get('packet_ref'), member(sent.get('offered_packet'), 'id')]
  const expected = ids.find(isUsable)
  const ref = reply.get('packet_ref')
  if (expected === undefined || ref === expected || ref === UNKNOWN) return undefined
  const isScreened = reply.get('status') === 'rejected' && prefixOf(reply) === 'content_policy'
  if (isScreened && ref === member(sent.get('conditional_packet'), 'id')) return undefined
  return 'its packet_ref names another packet'
}
