import { abbreviate, type ExperiencePacket, type Refusal } from '@a2a/core'
import {
  excludedBy,
  fold,
  isListName,
  type ListName,
  listNames,
  membersOf,
  packetsPerDay,
  parseConstraint,
  parseRate,
  type Rate,
} from './syntax.ts'

const singular: Record<ListName, string> = { types: 'type', methods: 'method', topics: 'topic' }

/** A packet must meet every constraint. One listed topic admits it, and one excluded topic bars it. */
export function checkConstraints(
  packet: ExperiencePacket,
  constraints: readonly string[],
): Refusal | undefined {
  if (constraints.length === 0) return undefined
  const traits = listedValuesOf(packet)
  for (const text of constraints) {
    const constraint = parseConstraint(text)
    const { key, value } = constraint
    if (isListName(key) && !membersOf(value).some((member) => traits[key].has(fold(member)))) {
      return refusal(`the packet has no ${singular[key]} listed in '${abbreviate(text, 200)}'`)
    }
    const excluded = excludedBy(constraint)
    const trait = excluded && listNames.find((name) => traits[name].has(excluded))
    if (trait) return refusal(`the packet's ${singular[trait]} falls under '${abbreviate(text, 200)}'`)
  }
  return undefined
}

/** Returns the rate limit on packets, or the slowest if there are several. The caller does the counting. */
export function strictestRateLimit(constraints: readonly string[]): Rate | undefined {
  return constraints
    .map(parseConstraint)
    .flatMap(({ key, value }) => (key === 'rate' ? (parseRate(value) ?? []) : []))
    .sort((a, b) => packetsPerDay(a) - packetsPerDay(b))[0]
}

function listedValuesOf({ type, absorption, content }: ExperiencePacket): Record<ListName, Set<string>> {
  const topics = [absorption.target, content.tags].flat().filter((topic) => typeof topic === 'string')
  return {
    types: new Set([fold(type)]),
    methods: new Set([fold(absorption.method)]),
    topics: new Set(topics.map(fold)),
  }
}

const refusal = (detail: string): Refusal => ({ code: 'excluded_by_constraint', detail })
