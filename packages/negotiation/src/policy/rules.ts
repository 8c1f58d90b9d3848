import { A2AError, abbreviate } from '@a2a/core'
import {
  fold,
  isListName,
  packetsPerDay,
  parseConstraint,
  parseRate,
  valueProblem,
} from '../constraints/syntax.ts'
import { durationProblem } from '../duration.ts'
import type { Role } from '../terms.ts'

export type Rule = {
  /** The constraint goes by its name alone, such as `rate` or `no pii`. */
  constraint: string
  /** A rule for one peer goes before those for all. */
  peer?: string
  /** `proposer` makes it a rule for counters to our own proposals. The default is `owner`. */
  role?: Role
  /** The value, read as a list separated by commas, may have only these members. */
  allowed?: string[]
  /** A bound is a number, or a rate such as `100/hour`. */
  min?: number | string
  max?: number | string
  maxDuration?: string
  /** The default is `accept`. */
  within?: 'accept' | 'reject' | 'ask'
  /** `counter` offers the nearest terms within the bounds. The default is `reject`. */
  outside?: 'accept' | 'counter' | 'reject' | 'ask'
}

/** Converts a bound to a number that can be compared. A rate becomes packets per day. */
export function amountOf(bound: number | string): number | undefined {
  if (typeof bound === 'number') return Number.isFinite(bound) ? bound : undefined
  const rate = parseRate(bound)
  return rate && packetsPerDay(rate)
}

type FieldCheck = (value: unknown) => string | undefined

const isText = (value: unknown): value is string => typeof value === 'string' && fold(value) !== ''
const text: FieldCheck = (value) => (isText(value) ? undefined : 'must be text that is not empty')
const oneOf =
  (...choices: unknown[]): FieldCheck =>
  (value) =>
    choices.includes(value) ? undefined : `must be one of ${choices.join(', ')}`
const amount: FieldCheck = (value) =>
  (typeof value === 'string' ? parseRate(value) : typeof value === 'number' && amountOf(value) !== undefined)
    ? undefined
    : 'must be a number, or a rate such as 100/hour'

const fieldChecks: Record<keyof Rule, FieldCheck> = {
  constraint: text,
  peer: text,
  role: oneOf('owner', 'proposer'),
  allowed: (value) =>
    Array.isArray(value) &&
    value.length > 0 &&
    value.every((member) => isText(member) && !member.includes(','))
      ? undefined
      : 'must be an array of one or more members, each without a comma',
  min: amount,
  max: amount,
  maxDuration: durationProblem,
  within: oneOf('accept', 'reject', 'ask'),
  outside: oneOf('accept', 'counter', 'reject', 'ask'),
}

/**
 * Checks rules from a config file.
 *
 * @throws A2AError `invalid_rules`, naming the rule and the field.
 */
export function validateRules(rules: unknown): Rule[] {
  if (!Array.isArray(rules)) throw new A2AError('invalid_rules', 'negotiation rules must be an array')
  for (const [index, rule] of rules.entries()) {
    const problem = shapeProblem(rule) ?? boundsProblem(rule)
    if (problem) throw new A2AError('invalid_rules', `negotiation rule ${index + 1}: ${problem}`)
  }
  return rules
}

function shapeProblem(rule: unknown): string | undefined {
  if (typeof rule !== 'object' || rule === null || Array.isArray(rule)) return 'must be an object'
  for (const [field, value] of Object.entries(rule)) {
    if (!Object.hasOwn(fieldChecks, field)) {
      return `unknown field '${abbreviate(field)}'; the fields are ${Object.keys(fieldChecks).join(', ')}`
    }
    const problem = value !== undefined && fieldChecks[field as keyof Rule](value)
    if (problem) return `${field} ${problem}`
  }
  return 'constraint' in rule && rule.constraint !== undefined ? undefined : 'constraint is missing'
}

function boundsProblem({ constraint, allowed, min, max }: Rule): string | undefined {
  const { name, key, value } = parseConstraint(constraint)
  const limits = [min, max].filter((limit) => limit !== undefined)
  if (value !== undefined) return `constraint must be a name alone, such as '${abbreviate(name)}'`
  if (allowed && limits.length > 0) return 'allowed cannot be combined with min or max'
  if (isListName(key) && limits.length > 0) return `${key} is a list, so it takes allowed and not min or max`
  if (key === 'rate' && (allowed || limits.some((limit) => typeof limit === 'number'))) {
    return 'rate takes a min or a max such as 100/hour'
  }
  if (min !== undefined && max !== undefined) {
    if (typeof min !== typeof max) return 'min and max must both be numbers or both be rates'
    if (Number(amountOf(min)) > Number(amountOf(max))) return 'min is above max'
  }
  return allowed && valueProblem({ name, key, value: allowed.join(',') })
}
