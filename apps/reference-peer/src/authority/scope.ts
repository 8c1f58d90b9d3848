import { type Actions, type ArgumentLimit, type ArgumentLimits, consentScope } from '@a2a/authority'
import { argUsageError, readBound, readScalars } from './values.ts'

/** Maps each `--action` to its `--arg` words. */
export type ArgsByAction = Map<string, string[]>

type Terms = {
  isClosed?: boolean
  /** This is the scope of the grant that is handed on. Its limits stay unless a word changes them. */
  parent?: Actions
}

export function scopeFrom(words: ArgsByAction, { isClosed = false, parent = {} }: Terms = {}): Actions {
  return Object.fromEntries(
    [...words].map(([action, args]) => {
      const inherited = Object.hasOwn(parent, action) ? parent[action] : undefined
      return [action, limitsFrom(action, args, inherited ?? {}, isClosed)]
    }),
  )
}

function limitsFrom(action: string, words: string[], inherited: ArgumentLimits, isClosed: boolean) {
  const limits = new Map(Object.entries(inherited))
  const isOpen = !isClosed && (limits.size === 0 || limits.has('*'))
  limits.delete('*')

  const operators = new Map<string, string>()
  for (const word of words) {
    const [, name, operator = '', text = ''] = /^\s*([^=<>!]+?)\s*(<=|>=|!=|=|<|>)\s*(.*)$/s.exec(word) ?? []
    if (name === undefined || text.startsWith('='))
      throw argUsageError(word, "write NAME=A,B or NAME!=A,B, or a bound in quotes, such as 'amount<=500'")
    // A second limit must not quietly take the place of the first.
    const both = `${operators.get(name) ?? ''}${operator[0]}`
    if (!/^(.|<>|><)$/.test(both))
      throw argUsageError(word, `${name} has a limit already; list values with commas`)
    operators.set(name, both)
    limits.set(name, limitFrom({ word, operator, text }, limits.get(name)))
  }

  if (limits.size === 0) return isOpen ? {} : noArguments(action)
  return Object.fromEntries(isOpen ? limits.set('*', { kind: 'anything' }) : limits)
}

const noArguments = (action: string): ArgumentLimits =>
  consentScope({ action, isActionGranted: false, arguments: [], covered: {} })[action] as ArgumentLimits

type Condition = { word: string; operator: string; text: string }

function limitFrom({ word, operator, text }: Condition, earlier: ArgumentLimit | undefined): ArgumentLimit {
  if (operator === '=') {
    const values = readScalars(text, word)
    return values.length === 1 ? { kind: 'exact', value: values[0] ?? null } : { kind: 'oneOf', values }
  }
  if (operator === '!=') {
    const excluded = earlier?.kind === 'noneOf' ? earlier.values : []
    return { kind: 'noneOf', values: [...new Set([...excluded, ...readScalars(text, word)])] }
  }
  const range = earlier?.kind === 'range' ? earlier : ({ kind: 'range' } as const)
  const [bound, isIncluded] = [readBound(text, word), operator.endsWith('=')]
  return operator.startsWith('<')
    ? { ...range, max: bound, maxInclusive: isIncluded }
    : { ...range, min: bound, minInclusive: isIncluded }
}
