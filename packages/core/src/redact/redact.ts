import type { JsonValue } from '../json/value.ts'
import { lazy } from '../lazy.ts'
import { addressRules } from './addresses.ts'
import { assignmentRule } from './assignments.ts'
import { findInCommands } from './commands.ts'
import { headerRules, urlRules } from './credentials.ts'
import { encodedRules } from './encoded.ts'
import { entryRule } from './entries.ts'
import { hostRule } from './hosts.ts'
import { inviteCodeRule } from './invite-codes.ts'
import { kubernetesSecretRule } from './kubernetes-secrets.ts'
import { loginRules } from './logins.ts'
import { personalRules } from './personal.ts'
import { privateKeyRules } from './private-keys.ts'
import { type Finder, finderOf, marker, outermost, precompiled, type Rule } from './rule.ts'
import { standardInputRules } from './standard-input.ts'
import { tokenRules } from './tokens.ts'
import { type Redacted, redactWith } from './walk.ts'

// The most specific rules come first, so that a marker says as much as is known.
const secretRules = lazy((): Finder[] => {
  const formats = [...privateKeyRules(), inviteCodeRule(), ...tokenRules(), ...urlRules(), ...headerRules()]
  const contexts = [
    ...standardInputRules(),
    ...loginRules(),
    kubernetesSecretRule(),
    assignmentRule(),
    entryRule(),
  ]
  const compile = ({ pattern, judge }: Rule) => finderOf({ pattern: precompiled(pattern), judge })
  const plain = [...formats.map(compile), findInCommands, ...contexts.map(compile)]
  return [...plain, ...encodedRules(plain).map(finderOf)]
})

const fixedPrivacyRules = lazy(() => [...personalRules(), ...addressRules()])

export type SharingOptions = {
  /** These domains count as private, with all their subdomains. */
  privateDomains?: readonly string[]
  /** These are exact home folders, e-mail addresses, IP addresses and hosts to leave in place. A secret goes regardless. */
  keep?: readonly string[]
}

/** The privacy rules read the text together, so that a kept e-mail address does not lose its host. */
function privateDetailFinder({ privateDomains = [], keep = [] }: SharingOptions): Finder {
  const finders = [...fixedPrivacyRules(), hostRule(privateDomains)].map(finderOf)
  const kept = new Set(keep)
  return (text, path) =>
    outermost(finders.flatMap((find) => find(text, path)))
      .filter(({ start, end }) => !kept.has(text.slice(start, end)))
      // A replacement of its own marks it as no secret, so the same text stays where it is a version or code.
      .map((finding) => ({ replacement: marker(finding.kind), ...finding }))
}

/**
 * Replaces tokens, keys and passwords in a message, before it is stored. Ids and delivery fields stay, so a
 * valid message stays valid. Parts in which nothing changes are shared with the original.
 */
export function redactSecrets<T extends JsonValue>(value: T): Redacted<T> {
  return redactWith(value, secretRules())
}

/** Removes secrets as `redactSecrets` does, and also home paths, e-mail addresses and private hosts. */
export function redactForSharing<T extends JsonValue>(value: T, options: SharingOptions = {}): Redacted<T> {
  return redactWith(value, secretRules(), privateDetailFinder(options))
}

export type PrivateDetail = { kind: string; text: string }

export const maxPrivateDetails = 100

/** No host name or e-mail address is longer. */
const maxDetailLength = 254

/**
 * Lists the distinct private details that `redactForSharing` would remove, each with the text that `keep` takes. It
 * lists the first `maxPrivateDetails`, and never a secret.
 */
export function privateDetailsIn(value: JsonValue, options: SharingOptions = {}): PrivateDetail[] {
  const details = new Map<string, PrivateDetail>()
  const find = privateDetailFinder(options)
  const findAndList: Finder = (source, path) => {
    const findings = find(source, path)
    for (const { kind, start, end } of findings) {
      const text = source.slice(start, end)
      if (details.size < maxPrivateDetails && text.length <= maxDetailLength)
        details.set(text, { kind, text })
    }
    return findings
  }
  redactWith(value, secretRules(), findAndList)
  return [...details.values()]
}
