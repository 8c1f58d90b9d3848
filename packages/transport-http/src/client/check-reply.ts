import {
  type AbsorptionResult,
  type Ack,
  abbreviate,
  checkHardGate,
  errorMessage,
  formatRefusalReason,
  isJsonObject,
  isUsableString,
  type JsonObject,
  type JsonValue,
  messageKind,
  parseJson,
  parseRefusalCode,
  tryParseObject,
  unknownRef,
  validateMessage,
} from '@a2a/core'
import { verifyMessage } from '@a2a/crypto'
import { oneLine } from '../one-line.ts'

export type PeerReply = { status: number; body: Uint8Array }

/** A `violation` is one line that is safe to print. */
export type CheckedReply =
  { message: AbsorptionResult | Ack; violation?: undefined } | { message?: undefined; violation: string }

/** Checks that `reply` is a proper answer to `sent`. If a key is given, the reply must be signed with it. */
export function checkReply(sent: JsonObject, reply: PeerReply, signKey?: string): CheckedReply {
  const { status } = reply
  const { object: message, violation } = readObject(reply)
  if (message === undefined) return violated(violation)
  if (signKey && !verifyMessage(message, signKey)) return violated(explainSignature(message))
  if (status !== 200 && message.status !== 'rejected') return violated(`HTTP ${status} without a rejection`)
  return checkAnswer(sent, message)
}

/** Checks the result or the ack in a reply, or in one answer of a page. */
export function checkAnswer(sent: JsonObject, message: JsonObject): CheckedReply {
  const gate = checkHardGate(message)
  if (gate) return violated(formatRefusalReason(gate))
  // What has a status is held to the result schema, so that an ack cannot carry an unchecked verdict.
  return message.ack === true && message.status === undefined
    ? checkAck(sent, message)
    : checkResult(sent, message)
}

/** The protocol answers only with these statuses, so a reply with any other is never accepted. */
export const isVerdictStatus = (status: number): boolean => status === 200 || status === 400 || status === 413

export function readObject(
  reply: PeerReply,
): { object: JsonObject; violation?: undefined } | { object?: undefined; violation: string } {
  const { status, body } = reply
  if (!isVerdictStatus(status)) {
    const hint = status === 404 ? "; check that the URL is the peer's base URL" : ''
    return { violation: `unexpected ${describeReply(reply)}${hint}` }
  }
  try {
    const object = parseJson(body)
    return isJsonObject(object)
      ? { object }
      : { violation: `the body of its HTTP ${status} is not a JSON object` }
  } catch (error) {
    return { violation: `the body of its HTTP ${status} is not JSON: ${errorMessage(error)}` }
  }
}

/** Describes the status and the peer's reason. Neither is verified, so the text is only for people to read. */
export function describeReply({ status, body }: PeerReply): string {
  const reason = reasonIn(body)
  return reason === undefined ? `HTTP ${status}` : `HTTP ${status} (${reason})`
}

export function reasonIn(body: Uint8Array): string | undefined {
  const reason = tryParseObject(body)?.reason
  return isUsableString(reason) ? oneLine(reason, 160) : undefined
}

function explainSignature({ signature, reason }: JsonObject): string {
  if (signature === undefined) {
    return 'it is unsigned although we have a key; the peer seems to have none, and may have taken the message'
  }
  return typeof reason === 'string' && parseRefusalCode(reason) === 'bad_signature'
    ? 'its signature does not verify and it refuses ours, so the two keys seem to differ'
    : 'its signature does not verify'
}

function checkAck(sent: JsonObject, { type }: JsonObject): CheckedReply {
  const kind = messageKind(sent)
  if (kind === 'packet' || kind === 'negotiation') return violated(`a ${kind} needs a result, not an ack`)
  // Acks have no schema, so only what we understand is passed on.
  return { message: typeof type === 'string' ? { ack: true, type } : { ack: true } }
}

function checkResult(sent: JsonObject, message: JsonObject): CheckedReply {
  const validation = validateMessage(message, 'result')
  if (validation.refusal) return violated(formatRefusalReason(validation.refusal))
  const result = validation.message
  const ref = result.packet_ref
  const expected = [sent.id, sent.packet_ref, idOf(sent.offered_packet)].find(isUsableString)
  if (expected === undefined || ref === expected || ref === unknownRef) return { message: result }
  // The content screen names the packet that tripped it, which may be the conditional one.
  const wasScreened = result.status === 'rejected' && parseRefusalCode(result.reason) === 'content_policy'
  if (wasScreened && ref === idOf(sent.conditional_packet)) return { message: result }
  return violated(`it answers '${abbreviate(ref)}', but we sent '${abbreviate(expected)}'`)
}

const idOf = (packet: JsonValue | undefined): JsonValue | undefined =>
  isJsonObject(packet) ? packet.id : undefined

const violated = (violation: string): CheckedReply => ({ violation: oneLine(violation, 300) })
