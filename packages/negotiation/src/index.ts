export { type ConstraintSources, effectiveConstraints } from './constraints/effective.ts'
export { checkConstraints } from './constraints/enforce.ts'
export { validateConstraints } from './constraints/syntax.ts'
export { negotiationKey } from './machine/correlate.ts'
export { type NewNegotiation, newNegotiation, nextTickAt, pendingOffer } from './machine/state.ts'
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
