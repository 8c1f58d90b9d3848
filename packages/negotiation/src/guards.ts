import { abbreviate, type JsonObject, negotiationMove, type Refusal } from '@a2a/core'

/** Returns the id under which a message counts as a round. Messages without one are never added up. */
export function negotiationIdOf({ negotiation_id: id }: JsonObject): string | undefined {
  return typeof id === 'string' && id !== '' ? id : undefined
}

/** `round` counts the messages of this negotiation so far, this one included. */
export function checkRoundCap(negotiationId: string, round: number, maxRounds: number): Refusal | undefined {
  if (round <= maxRounds) return undefined
  return {
    code: 'negotiation_limit',
    detail: `negotiation_id ${abbreviate(negotiationId)} exceeded ${maxRounds} rounds`,
  }
}

/** The match is exact, letter case and spaces included, as the protocol demands. */
export function checkCoreConstraints(
  message: JsonObject,
  coreConstraints: readonly string[],
): Refusal | undefined {
  const move = negotiationMove(message)
  const target = message.target_constraint
  if (move !== 'propose' && move !== 'counter') return undefined
  if (typeof target !== 'string' || !coreConstraints.includes(target)) return undefined
  return { code: 'immutable_constraint', detail: `${target} is a core constraint and cannot be negotiated` }
}
