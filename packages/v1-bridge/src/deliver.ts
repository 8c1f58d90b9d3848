import {
  canonicalJson,
  ExactNumber,
  isJsonObject,
  type JsonValue,
  mapLeaves,
  type Receiver,
  type Reply,
} from '@a2a/core'
import type { HttpIncoming } from '@a2a/transport-http'

/**
 * Hands over the data as it arrived. Protobuf has only doubles, so the Python client sends a signed `1`
 * as `1.0`: if the HMAC is refused, the data gets a second try with its whole floats as integers.
 * That refusal only leaves a record, and what the receiver then hears is exactly what was signed.
 */
export async function deliver(
  receiver: Receiver,
  data: JsonValue,
  sender: Omit<HttpIncoming, 'body'>,
): Promise<Reply> {
  const receive = (value: JsonValue) =>
    receiver.receive({ ...sender, body: Buffer.from(canonicalJson(value)) })

  const reply = await receive(data)
  if (reply.refusal?.code !== 'bad_signature' || !isJsonObject(data) || data.signature === undefined)
    return reply
  const narrowed = mapLeaves(data, (leaf) => (isWholeFloat(leaf) ? Number(leaf) : leaf))
  return narrowed === data ? reply : receive(narrowed)
}

const isWholeFloat = (leaf: JsonValue): boolean => leaf instanceof ExactNumber && leaf.text.endsWith('.0')
