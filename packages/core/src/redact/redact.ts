import type { JsonValue } from '../json/value.ts'
import { addressRules } from './addresses.ts'
import { assignmentRule } from './assignments.ts'
import { commandRules } from './commands.ts'
import { headerRules, urlRules } from './credentials.ts'
import { hostRule } from './hosts.ts'
import { personalRules } from './personal.ts'
import { privateKeyRules } from './private-keys.ts'
import { lazy } from './rule.ts'
import { tokenRules } from './tokens.ts'
import { type Redacted, redactWith } from './walk.ts'

// The most specific rules come first, so that a marker says as much as is known.
const secretRules = lazy(() => [
  ...privateKeyRules(),
  ...tokenRules(),
  ...urlRules(),
  ...headerRules(),
  ...commandRules(),
  assignmentRule(),
])

const sharingRules = lazy(() => [...secretRules(), ...personalRules(), ...addressRules()])

export type SharingOptions = {
  /** Domains to treat as private, with all their subdomains. */
  privateDomains?: readonly string[]
}

/**
 * Replaces tokens, keys and passwords in a message, before it is stored. Ids and delivery fields stay, so a
 * valid message stays valid. Parts in which nothing changes are shared with the original.
 */
export function redactSecrets<T extends JsonValue>(value: T): Redacted<T> {
  return redactWith(value, secretRules())
}

/** As `redactSecrets`, and also home paths, e-mail addresses and private hosts, before a message leaves. */
export function redactForSharing<T extends JsonValue>(value: T, options: SharingOptions = {}): Redacted<T> {
  return redactWith(value, [...sharingRules(), hostRule(options.privateDomains ?? [])])
}
