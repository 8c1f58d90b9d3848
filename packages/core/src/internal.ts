// For the other @a2a packages only. Any release may change or remove these.

export { errorMessage } from './errors.ts'
export { mapLeaves, omit, visitStrings } from './json/value.ts'
export { maxBodyBytes, maxNestingDepth } from './limits.ts'
export { toV03 } from './protocol/downgrade.ts'
export {
  deliveryFields,
  packetRefOf,
  packetTypes,
  unknownRef,
  withoutDeliveryFields,
} from './protocol/messages.ts'
export { checkCoreConstraints, checkRoundCap, negotiationIdOf } from './protocol/negotiation-guards.ts'
export { timestampSeconds } from './protocol/timestamp.ts'
export { type PrivateDetail, privateDetailsIn } from './redact/redact.ts'
export { normalize as normalizeText, prepare as foldText } from './screen/prepare.ts'
export { abbreviate, isUsableString } from './text.ts'
