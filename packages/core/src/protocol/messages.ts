import type {
  AbsorptionResult,
  AgentProfile,
  ExperiencePacket,
  NegotiationMessage,
} from '../generated/types.ts'
import { isJsonObject, type JsonObject, omit } from '../json/value.ts'
import { isUsableString } from '../text.ts'

export type Message = ExperiencePacket | AgentProfile | AbsorptionResult | NegotiationMessage
export type MessageKind = 'packet' | 'profile' | 'result' | 'negotiation'
export type PacketType = ExperiencePacket['type']
export type AbsorptionMethod = ExperiencePacket['absorption']['method']

export const packetTypes = [
  'failure_mode',
  'strategy_fragment',
  'tool_trajectory',
  'other',
] as const satisfies PacketType[]

/** This is the answer to a profile or a pushed result. It is a convention, so it has no schema. */
export type Ack = { ack: true; type?: string; signature?: ExperiencePacket['signature'] }

/** This is the reserved `packet_ref` for a message with no usable id. Nothing is ever absorbed under it. */
export const unknownRef = 'unknown'

/** Messages carry no tag, so their keys decide. What fits nothing else is a packet, and junk earns a rejection. */
export function messageKind(message: JsonObject): MessageKind {
  const has = (key: string): boolean => message[key] !== undefined
  if (has('packet_ref') || (has('status') && !has('proposal_id'))) return 'result'
  if (has('proposal_id')) return 'negotiation'
  if (has('constraints') || has('improvement_prefs') || has('shareable_types')) return 'profile'
  return 'packet'
}

export type NegotiationMove = 'propose' | 'accept' | 'reject' | 'counter'

/** `status` is optional on the wire, so without it the other fields decide. */
export function negotiationMove(message: JsonObject): NegotiationMove | undefined {
  const { status } = message
  if (status === 'accept' || status === 'reject' || status === 'counter') return status
  if (message.revised_change !== undefined) return 'counter'
  if (message.proposed_change !== undefined || message.target_constraint !== undefined) return 'propose'
  return message.reason === undefined ? undefined : 'reject'
}

/** Returns the `packet_ref` of a result that answers `message`, which need not be valid. */
export function packetRefOf(message: JsonObject): string {
  const offeredId = isJsonObject(message.offered_packet) ? message.offered_packet.id : undefined
  const candidates = messageKind(message) === 'negotiation' ? [offeredId] : [message.id, message.packet_ref]
  return candidates.find(isUsableString) ?? unknownRef
}

/** These fields belong to one delivery of a packet. */
export const deliveryFields = ['version', 'nonce', 'timestamp', 'signature'] as const
type DeliveryField = (typeof deliveryFields)[number]

export function withoutDeliveryFields(packet: ExperiencePacket): Omit<ExperiencePacket, DeliveryField> {
  return omit(packet, deliveryFields)
}
