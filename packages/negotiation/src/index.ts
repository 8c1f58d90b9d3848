export { lifted } from './constraints/change.ts'
export { type ConstraintSources, effectiveConstraints } from './constraints/effective.ts'
export { checkConstraints, rateOf } from './constraints/enforce.ts'
export { constraintName, type Rate, validateConstraints } from './constraints/syntax.ts'
export {
  agreedDurationMs,
  defaultDurationMs,
  formatDuration,
  maxDurationMs,
  parseDuration,
} from './duration.ts'
export { isOffer, isRepeat, isUnlinkedCounter, negotiationKey } from './machine/correlate.ts'
export { decisionProblem } from './machine/decide.ts'
export { defaultMaxRounds, defaultOfferTtlMs } from './machine/limits.ts'
export { forgetAt, type NewNegotiation, newNegotiation, nextTickAt, pendingOffer } from './machine/state.ts'
export { step } from './machine/step.ts'
export type {
  Decision,
  Effect,
  Environment,
  MessageContext,
  Negotiation,
  NegotiationEvent,
  NestedPackets,
  Offer,
  PacketSlot,
  Phase,
  Proposal,
  Step,
} from './machine/types.ts'
export { type Policy, rulesPolicy } from './policy/policy.ts'
export { type Rule, validateRules } from './policy/rules.ts'
export type { Agreement, Role, Terms } from './terms.ts'
