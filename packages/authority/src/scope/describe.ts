import { abbreviate } from '@a2a/core'
import { printableJson } from '../fault.ts'
import { canonicalText, type Json } from '../json.ts'
import { type Actions, allowsOthers, type Limit, namedLimits, noArguments, type Range } from './limit.ts'

/** Returns a line for each action, safe to print. Nothing is cut short, as people decide by it. */
export function describeActions(actions: Actions): string[] {
  return Object.entries(actions).map(([action, limits]) => {
    if (canonicalText(limits as Json) === canonicalText(noArguments as Json))
      return `${printableJson(action)}, with no arguments`
    const parts = namedLimits(limits).map(
      ([name, limit]) =>
        `${printableJson(name)}${limit.optional ? ', if given,' : ''} is ${describeLimit(limit)}`,
    )
    if (parts.length === 0) return `${printableJson(action)}, with any arguments`
    const others = allowsOthers(limits) ? 'any other arguments are allowed' : 'there are no other arguments'
    return `${printableJson(action)}, where ${[...parts, others].join('; ')}`
  })
}

export const describeLimitBriefly = (limit: Limit): string => abbreviate(describeLimit(limit), 160)

function describeLimit(limit: Limit): string {
  switch (limit.kind) {
    case 'anything':
      return 'anything'
    case 'exact':
      return printableJson(limit.value)
    case 'range':
      return describeRange(limit)
    case 'oneOf':
      return limit.values.length === 1
        ? printableJson(limit.values[0])
        : `one of ${printableJson(limit.values)}`
    case 'noneOf':
      return `none of ${printableJson(limit.values)}`
    case 'contains':
      return `a list with all of ${printableJson(limit.values)}`
    case 'subset':
      return `a list drawn from ${printableJson(limit.values)}`
    case 'all':
    case 'any':
      return `(${limit.limits.map(describeLimit).join(limit.kind === 'all' ? ' and ' : ' or ')})`
  }
}

function describeRange({ min, max, minInclusive = true, maxInclusive = true }: Range): string {
  const bounds = [
    ...(min === undefined ? [] : [` ${minInclusive ? 'at least' : 'above'} ${min}`]),
    ...(max === undefined ? [] : [` ${maxInclusive ? 'at most' : 'below'} ${max}`]),
  ]
  return `a number${bounds.join(' and')}`
}
