import { canonicalText, type Json } from '../json.ts'
import type { Limit, Range } from './limit.ts'

const sets = new WeakMap<readonly Json[], Set<string>>()

/** The set is cached, or two long lists of limits would serialize each other's values once for every pair. */
function setOf(values: readonly Json[]): Set<string> {
  const set = sets.get(values) ?? new Set(values.map(canonicalText))
  sets.set(values, set)
  return set
}

export function isSubset(inner: readonly Json[], outer: readonly Json[]): boolean {
  // Most lists are a few scalars, for which sets cost more than they save.
  if (inner.length * outer.length <= 64 && inner.every((value) => outer.includes(value))) return true
  const allowed = setOf(outer)
  for (const value of setOf(inner)) if (!allowed.has(value)) return false
  return true
}

export function satisfies(value: Json, outermost: Limit): boolean {
  const alone = [value]
  function test(limit: Limit): boolean {
    switch (limit.kind) {
      case 'anything':
        return true
      case 'exact':
        return value === limit.value
      case 'range':
        return typeof value === 'number' && isInRange(value, limit)
      case 'oneOf':
        return isSubset(alone, limit.values)
      case 'noneOf':
        return !isSubset(alone, limit.values)
      case 'contains':
        return Array.isArray(value) && isSubset(limit.values, value)
      case 'subset':
        return Array.isArray(value) && isSubset(value, limit.values)
      case 'all':
        return limit.limits.every(test)
      case 'any':
        return limit.limits.some(test)
    }
  }
  return test(outermost)
}

function isInRange(value: number, range: Range): boolean {
  const { min = -Infinity, max = Infinity, minInclusive = true, maxInclusive = true } = range
  return (minInclusive ? value >= min : value > min) && (maxInclusive ? value <= max : value < max)
}
