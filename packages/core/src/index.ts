export { A2AError, errorCode, errorMessage, isA2AError } from './errors.ts'
export type * from './generated/types.ts'
export { type ParseOptions, parseJson, tryParseObject } from './json/parse.ts'
export {
  ExactNumber,
  isJsonNumber,
  isJsonObject,
  type JsonLeaf,
  type JsonNumber,
  type JsonObject,
  type JsonValue,
  mapLeaves,
  omit,
  type StringVisitor,
  stringValuesOf,
  visitStrings,
} from './json/value.ts'
export {
  type CanonicalJsonWriter,
  canonicalJson,
  createCanonicalJsonWriter,
  formatJson,
} from './json/write.ts'
export { maxBodyBytes, maxNestingDepth } from './limits.ts'
export { type ExpiryFacts, type ExpiryVerdict, judgeExpiry } from './protocol/expiry.ts'
export { checkHardGate } from './protocol/hard-gate.ts'
export { headlineOf, headlineTexts } from './protocol/headline.ts'
export {
  type AbsorptionMethod,
  type Ack,
  type DeliveryField,
  deliveryFields,
  type MessageKind,
  messageKind,
  type NegotiationMove,
  negotiationMove,
  type PacketType,
  packetRefOf,
  packetTypes,
  unknownRef,
  withoutDeliveryFields,
} from './protocol/messages.ts'
export * from './protocol/project.ts'
export type { Credentials, Incoming, Receiver, Reply, RequestSigner } from './protocol/receiver.ts'
export * from './protocol/refusal.ts'
export { timestampSeconds } from './protocol/timestamp.ts'
export { type Validation, type ValidMessage, validateMessage } from './protocol/validate.ts'
export { checkVersion, type ProtocolVersion } from './protocol/version.ts'
export { checkPublishable, type PublishingOptions } from './publishing/check-publishable.ts'
export type { PublishingProblem, PublishingRule, PublishingRuleViolation } from './publishing/problem.ts'
export {
  type PrivateDetail,
  privateDetailsIn,
  redactForSharing,
  redactSecrets,
  type SharingOptions,
} from './redact/redact.ts'
export type { Redaction } from './redact/report.ts'
export type { Redacted } from './redact/walk.ts'
export type { Finding } from './screen/findings.ts'
export { type DirectiveClass, directiveClasses } from './screen/patterns.ts'
export { normalizeForMatching, normalizeUnicode } from './screen/prepare.ts'
export type { ScreenRefusal } from './screen/refusal.ts'
export { checkContent, directivesIn } from './screen/screen.ts'
export { abbreviate, isUsableString, unicodeEscape } from './text.ts'
export { fenceUntrusted, fenceUntrustedJson } from './untrusted/fence.ts'
export { wrapAllUntrusted, wrapUntrusted } from './untrusted/wrap.ts'
