import { abbreviate } from '@a2a/core'
import { Fault, quote } from '../fault.ts'
import { isRecord, type Json, type JsonRecord, member, toRecord } from '../json.ts'
import { checkLimit } from './codec.ts'
import { describeLimitBriefly } from './describe.ts'
import { type Actions, type ArgumentLimit, allowsOthers, limitOn, namedLimits } from './limit.ts'
import { satisfies } from './satisfies.ts'

/** Without `value`, a required argument was left out. Without `limit`, the grant does not name the argument. */
export type MissingArgument = { name: string; value?: Json; limit?: ArgumentLimit }

/** Holds what a step needs and its grant lacks. It is plain JSON, to be sent to whoever can consent. */
export type Missing = {
  action: string
  /** Tells whether the grant permits the action with other arguments. If not, every argument is missing. */
  isActionGranted: boolean
  arguments: MissingArgument[]
  /** These are the step's other arguments, which were in scope. */
  covered: JsonRecord
}

export function findMissingScope(actions: Actions, action: string, args: JsonRecord): Missing | undefined {
  const limits = member(actions, action)
  const isOpen = limits !== undefined && allowsOthers(limits)
  const missing: MissingArgument[] = []
  const covered: [string, Json][] = []
  for (const [name, value] of Object.entries(args)) {
    const limit = limits && limitOn(limits, name)
    if (limit ? satisfies(value, limit) : isOpen) covered.push([name, value])
    else missing.push({ name, value, ...(limit && { limit }) })
  }
  for (const [name, limit] of namedLimits(limits ?? {})) {
    if (!limit.optional && !Object.hasOwn(args, name)) missing.push({ name, limit })
  }
  if (limits && missing.length === 0) return undefined
  return { action, isActionGranted: !!limits, arguments: missing, covered: Object.fromEntries(covered) }
}

const maxWordsLength = 1000

/** Returns one line, cut short if need be. To ask for consent, show `describeActions(consentScope(missing))`, which is whole. */
export function describeMissingScope({ action, isActionGranted, arguments: missing }: Missing): string {
  const parts = missing.slice(0, 20).map(({ name, value, limit }) => {
    if (value === undefined) return `no ${quote(name)} (it is required)`
    const reason = limit
      ? ` (it must be ${describeLimitBriefly(limit)})`
      : isActionGranted
        ? ' (it is not named)'
        : ''
    return `${quote(name)} = ${quote(value)}${reason}`
  })
  const step = `${isActionGranted ? '' : 'the action '}${quote(action)}${parts.length > 0 ? ' with ' : ''}`
  const more = missing.length > parts.length ? ', and more' : ''
  return abbreviate(`the grant does not cover ${step}${parts.join(', ')}${more}`, maxWordsLength)
}

/**
 * Checks the shape of a `Missing` that came from elsewhere.
 *
 * @throws A2AError `malformed`, `too_large`
 */
export function readMissingScope(value: unknown): Missing {
  const { action, isActionGranted, arguments: missing, covered } = toRecord(value, 'what is missing')
  if (
    typeof action !== 'string' ||
    typeof isActionGranted !== 'boolean' ||
    !Array.isArray(missing) ||
    !isRecord(covered)
  ) {
    throw new Fault('malformed', 'what is missing needs action, isActionGranted, arguments and covered')
  }
  const names = new Set(Object.keys(covered))
  const read = missing.map((entry): MissingArgument => {
    if (!isRecord(entry) || typeof entry.name !== 'string' || names.has(entry.name)) {
      throw new Fault('malformed', 'each missing argument needs a name of its own')
    }
    const { name, value, limit } = entry
    names.add(name)
    return {
      name,
      ...(value !== undefined && { value }),
      ...(limit !== undefined && { limit: checkLimit(limit, name) }),
    }
  })
  return { action, isActionGranted, arguments: read, covered }
}
