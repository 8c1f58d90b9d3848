import type { Agreement } from '../terms.ts'
import { changedConstraint, coreConflict } from './change.ts'
import { parseConstraint } from './syntax.ts'

export type ConstraintSources = {
  base: readonly string[]
  core: readonly string[]
  /** Those with one peer. Any that have ended, or in which we are the proposer, are skipped. */
  agreements: readonly Agreement[]
  now: number
}

/** What holds for one peer: the core constraints, then the others as its agreements leave them. */
export function effectiveConstraints({ base, core, agreements, now }: ConstraintSources): string[] {
  // A constraint may have become core since it was agreed on.
  const live = agreements.filter(
    ({ role, endsAt, terms }) => role === 'owner' && now < endsAt && !coreConflict(terms, core),
  )
  let constraints = [...base]
  for (const { terms } of live.sort(oldestFirst)) {
    const { key } = parseConstraint(terms.target)
    constraints = constraints.filter((text) => parseConstraint(text).key !== key)
    const changed = changedConstraint(terms)
    if (changed) constraints.push(changed.value ? `${changed.name}: ${changed.value}` : changed.name)
  }
  return [...new Set([...core, ...constraints])]
}

function oldestFirst(a: Agreement, b: Agreement): number {
  return a.startsAt - b.startsAt || (a.negotiationId < b.negotiationId ? -1 : 1)
}
