import { A2AError, type AbsorptionMethod, abbreviate, normalizeForMatching, packetTypes } from '@a2a/core'

const methods = [
  'prompt_injection',
  'retrieval',
  'local_adapter_hint',
  'trajectory_replay',
  'parameter_delta',
  'other',
] as const satisfies AbsorptionMethod[]

export const listNames = ['types', 'methods', 'topics'] as const
export type ListName = (typeof listNames)[number]

/** A list may hold only these members, except that topics are free text. */
export const knownMembers: Partial<Record<ListName, readonly string[]>> = { types: packetTypes, methods }

const periodMs = { minute: 60_000, hour: 3_600_000, day: 86_400_000 }
export type Rate = { packets: number; per: 'minute' | 'hour' | 'day'; windowMs: number }

export type Constraint = {
  name: string
  /** This is the normalised name. Constraints with the same key are about the same thing. */
  key: string
  value?: string
}

/** Letter case, Unicode form and the choice of space, hyphen or underscore make no difference. */
export function fold(text: string): string {
  return normalizeForMatching(text)
    .replace(/[\s_-]+/g, ' ')
    .trim()
}

export const isListName = (key: string): key is ListName => listNames.some((name) => name === key)
const needsValue = (key: string): boolean => key === 'rate' || isListName(key)

/** A colon ends the name only before a space, so that `10:00` and URLs stay whole, or after an enforced name. */
export function parseConstraint(text: string): Constraint {
  const first = text.indexOf(':')
  const colon = first > 0 && needsValue(fold(text.slice(0, first))) ? first : text.search(/:(\s|$)/)
  if (colon < 0) return { name: text.trim(), key: fold(text) }
  const name = text.slice(0, colon).trim()
  return { name, key: fold(name), value: text.slice(colon + 1).trim() }
}

/** Returns the normalised X of `no X`. Only the name counts, so `no X: except in tests` still excludes X. */
export function excludedBy({ key }: Constraint): string | undefined {
  return key.startsWith('no ') ? key.slice('no '.length) : undefined
}

export const membersOf = (value = ''): string[] => value.split(',').map((member) => member.trim())

export function parseRate(value = ''): Rate | undefined {
  const match = /^(\d{1,9}) ?\/ ?(minute|hour|day)$/.exec(value.trim().toLowerCase())
  if (!match) return undefined
  const per = match[2] as Rate['per']
  return { packets: Number(match[1]), per, windowMs: periodMs[per] }
}

export const packetsPerDay = ({ packets, windowMs }: Rate): number => packets * (periodMs.day / windowMs)

/** Says what is wrong with an enforced constraint. Constraints that only the host reads are free text. */
export function valueProblem({ key, value }: Constraint): string | undefined {
  if (key === 'rate') {
    return parseRate(value) ? undefined : 'rate must be packets per minute, hour or day, such as 100/hour'
  }
  if (!isListName(key)) return undefined
  const members = membersOf(value)
  if (members.some((member) => fold(member) === '')) {
    return `${key} must be a list separated by commas, with no empty member`
  }
  const known = knownMembers[key]
  const unknownMember = known && members.find((member) => !known.map(fold).includes(fold(member)))
  return (
    unknownMember && `${key} has no member '${abbreviate(unknownMember)}'; choose from ${known?.join(', ')}`
  )
}

/** These misspelled names would pass as free text, and would then enforce nothing. */
const misspellings = new Map([
  ['type', 'types'],
  ['method', 'methods'],
  ['topic', 'topics'],
  ['rates', 'rate'],
])

/**
 * Checks the constraints of a config. Pass the ordinary and the core ones together.
 *
 * @throws A2AError `invalid_constraint`
 */
export function validateConstraints(constraints: readonly string[]): void {
  let rate: Rate | undefined
  for (const text of constraints) {
    const fail = (problem: string) =>
      new A2AError('invalid_constraint', `constraint '${abbreviate(text)}': ${problem}`)
    const constraint = parseConstraint(text)
    const problem = constraint.key === '' ? 'it has no name' : valueProblem(constraint)
    if (problem) throw fail(problem)
    const meant = misspellings.get(fold(text.split(':', 1).join()))
    if (meant) throw fail(`it would not be enforced; the name is '${meant}'`)
    const next = constraint.key === 'rate' ? parseRate(constraint.value) : undefined
    if (rate && next && (rate.packets !== next.packets || rate.per !== next.per)) {
      throw fail(`there can be only one rate, and ${rate.packets}/${rate.per} is already set`)
    }
    rate ??= next
  }
}
