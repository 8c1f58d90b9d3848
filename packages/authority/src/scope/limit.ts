import { otherArguments } from '../draft.ts'
import { type Json, member } from '../json.ts'

export type Range = {
  kind: 'range'
  min?: number
  max?: number
  /** The default is true. */
  minInclusive?: boolean
  /** The default is true. */
  maxInclusive?: boolean
}

/** Describes what an argument's value may be. `contains` and `subset` are for arrays. */
export type Limit =
  | { kind: 'anything' }
  | { kind: 'exact'; value: null | boolean | number | string }
  | Range
  | { kind: 'oneOf' | 'noneOf' | 'contains' | 'subset'; values: readonly Json[] }
  | { kind: 'all' | 'any'; limits: readonly Limit[] }

export type ArgumentLimit = Limit & { optional?: boolean }

/** Maps arguments to their limits. Others are refused, unless there is `'*': { kind: 'anything' }` or no entry at all. */
export type ArgumentLimits = Readonly<Record<string, ArgumentLimit>>

/** A grant's scope maps each action that it permits to that action's limits. */
export type Actions = Readonly<Record<string, ArgumentLimits>>

/** An empty set of limits would allow any arguments, so "none" is said with one that may only be absent or null. */
export const noArguments: ArgumentLimits = { '': { kind: 'exact', value: null, optional: true } }

export const allowsOthers = (limits: ArgumentLimits): boolean =>
  Object.hasOwn(limits, otherArguments) || Object.keys(limits).length === 0

export const namedLimits = (limits: ArgumentLimits): [string, ArgumentLimit][] =>
  Object.entries(limits).filter(([name]) => name !== otherArguments)

/** An argument that is really called `*` counts as one of the others. */
export const limitOn = (limits: ArgumentLimits, name: string): ArgumentLimit | undefined =>
  name === otherArguments ? undefined : member(limits, name)
