export { decodeText } from './decode-text.ts'
export { toV03 } from './downgrade.ts'
export { A2AError, errorMessage, isA2AError } from './errors.ts'
export { type ExpiryFacts, type ExpiryVerdict, judgeExpiry } from './expiry.ts'
export type {
  AbsorptionResult,
  Accept,
  AgentProfile,
  Counter,
  ExperiencePacket,
  NegotiationMessage,
  Propose,
  Reject,
} from './generated/types.ts'
export { checkHardGate } from './hard-gate.ts'
export { type ParseOptions, parseJson } from './json/parse.ts'
export {
  ExactNumber,
  isJsonNumber,
  isJsonObject,
  type JsonNumber,
  type JsonObject,
  type JsonValue,
  mapLeaves,
  omit,
  visitStrings,
} from './json/value.ts'
export { canonicalJson, formatJson } from './json/write.ts'
export { maxBodyBytes, maxNestingDepth } from './limits.ts'
export {
  type AbsorptionMethod,
  type Ack,
  type Message,
  type MessageKind,
  messageKind,
  type PacketType,
  packetRefOf,
  packetsIn,
  packetTypes,
  unknownRef,
  withoutDeliveryFields,
} from './messages.ts'
export { checkCoreConstraints, checkRoundCap, negotiationIdOf } from './negotiation-guards.ts'
export { checkPublishable } from './publishing/check-publishable.ts'
export type { Caller, Credentials, Incoming, Receiver, Reply } from './receiver.ts'
export { redactForSharing, redactSecrets, type SharingOptions } from './redact/redact.ts'
export type { Redaction } from './redact/report.ts'
export type { Redacted } from './redact/walk.ts'
export { type Refusal, type RefusalCode, reasonFor, rejection } from './refusal.ts'
export { type DirectiveClass, directiveClasses } from './screen/patterns.ts'
export { normalize as normalizeText, prepare as foldText } from './screen/prepare.ts'
export { checkContent, directivesIn } from './screen/screen.ts'
export type { Finding, Screening } from './screen/screening.ts'
export { abbreviate, isUsableString } from './text.ts'
export { timestampSeconds } from './timestamp.ts'
export { type Validation, type ValidMessage, validateMessage } from './validate.ts'
export { checkVersion, type ProtocolVersion } from './version.ts'
export { wrapAllUntrusted, wrapUntrusted } from './wrap.ts'
