import { abbreviate, type Refusal } from '@a2a/core'
import { checkCoreConstraints } from '../guards.ts'
import type { Terms } from '../terms.ts'
import {
  type Constraint,
  excludedBy,
  fold,
  isListName,
  knownMembers,
  membersOf,
  parseConstraint,
  valueProblem,
} from './syntax.ts'

type Change = Pick<Terms, 'target' | 'change'>

/** This change removes a constraint. */
export const lifted = 'lifted'

/** Returns the constraint after the change, or `undefined` if it is lifted. The change may repeat the name. */
export function changedConstraint({ target, change }: Change): Constraint | undefined {
  const { name, key } = parseConstraint(target)
  const restated = parseConstraint(change)
  const value = restated.key === key ? restated.value : change.trim()
  return value !== undefined && fold(value) === lifted ? undefined : { name, key, value }
}

export function changeProblem(terms: Change): string | undefined {
  if (parseConstraint(terms.target).key === '') return 'the target has no name'
  if (terms.change.trim() === '') return 'the new value is empty'
  // The host reads constraints a line each, and one must not pass for two.
  if (/[\p{Cc}\u2028\u2029]/u.test(terms.target + terms.change)) return 'the terms must be one line of text'
  const changed = changedConstraint(terms)
  return changed && valueProblem(changed)
}

/**
 * Applies NEG-8 to a core constraint's exact text or name. `coreConflict` handles other spellings, which get
 * another code.
 */
export function checkCoreTarget(target: string, core: readonly string[]): Refusal | undefined {
  const names = core.map((text) => parseConstraint(text).name)
  return (
    checkCoreConstraints({ target_constraint: target }, core) ??
    checkCoreConstraints({ target_constraint: parseConstraint(target).name }, names)
  )
}

/** Returns the reason if `terms` would change or bypass a core constraint, under any spelling or name. */
export function coreConflict(terms: Change, core: readonly string[]): string | undefined {
  const target = parseConstraint(terms.target)
  const changed = changedConstraint(terms)
  const conflict = core.find((text) => {
    const fixed = parseConstraint(text)
    if (subjectOf(fixed) === subjectOf(target)) return true
    return changed ? admitsExcluded(changed, fixed) : freesUnlisted(target, fixed)
  })
  return conflict && `these terms conflict with '${abbreviate(conflict)}', which is not negotiable`
}

/** `no_pii`, `No PII` and `pii: allowed` have one subject. */
function subjectOf(constraint: Constraint): string {
  const subject = excludedBy(constraint) ?? constraint.key
  return subject.replace(/[^\p{L}\p{N}]/gu, '') || subject
}

function admitsExcluded(list: Constraint, fixed: Constraint): boolean {
  return isListName(list.key) && membersOf(list.value).some((member) => fold(member) === excludedBy(fixed))
}

function freesUnlisted(exclusion: Constraint, fixed: Constraint): boolean {
  const isFreed = (member: string): boolean => fold(member) === excludedBy(exclusion)
  const known = isListName(fixed.key) ? knownMembers[fixed.key] : undefined
  return known?.some(isFreed) === true && !membersOf(fixed.value).some(isFreed)
}
