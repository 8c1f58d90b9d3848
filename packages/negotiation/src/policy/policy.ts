import { abbreviate } from '@a2a/core'
import { parseConstraint } from '../constraints/syntax.ts'
import { agreedDurationMs, formatDuration, maxDurationMs } from '../duration.ts'
import type { Decision, Offer } from '../machine/types.ts'
import { nearestChange } from './bounds.ts'
import { type Rule, validateRules } from './rules.ts'

/** Decides on proposals to us and on counters to our own: `offer.role` tells them apart. */
export type Policy = (offer: Offer) => Decision | Promise<Decision>

/**
 * The first matching rule decides. With none, an owner rejects and a proposer asks its operator.
 *
 * @throws A2AError `invalid_rules`
 */
export function rulesPolicy(rules: readonly Rule[]): (offer: Offer) => Decision {
  validateRules(rules)
  return (offer) => {
    const { name, key } = parseConstraint(offer.terms.target)
    const matching = rules.filter(
      ({ constraint, role = 'owner' }) => role === offer.role && parseConstraint(constraint).key === key,
    )
    const rule = matching.find(({ peer }) => peer === offer.peer) ?? matching.find(({ peer }) => !peer)
    if (rule) return apply(rule, offer)
    if (offer.role === 'proposer') return { type: 'ask' }
    return { type: 'reject', reason: `'${abbreviate(name)}' is not open to negotiation` }
  }
}

function apply(rule: Rule, { terms, canCounter }: Offer): Decision {
  const { within = 'accept', outside = 'reject', maxDuration } = rule
  const change = nearestChange(terms, rule)
  const durationMs = Math.min(terms.durationMs, maxDuration ? agreedDurationMs(maxDuration) : maxDurationMs)
  const isWithin = change === terms.change && durationMs === terms.durationMs
  const action = isWithin ? within : outside
  if (action === 'accept' || action === 'ask') return { type: action }
  if (action === 'counter' && change !== undefined && canCounter) {
    return { type: 'counter', change, duration: formatDuration(durationMs) }
  }
  return { type: 'reject', reason: isWithin ? 'declined' : 'the terms are outside what this peer agrees to' }
}
