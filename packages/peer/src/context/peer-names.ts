import { A2AError, abbreviate } from '@a2a/core'
import { actors } from './actors.ts'
import type { PeerOptions } from './options.ts'

const namePattern = /^[a-z0-9][a-z0-9._-]{0,39}$/

/** Among the trusted roots, `self` is this peer. */
export const reservedNames: string[] = [...Object.values(actors), 'self']

/** @throws A2AError `invalid_option` */
export function requireValidName(name: string, where = "a peer's name"): void {
  const expected =
    typeof name !== 'string' || !namePattern.test(name)
      ? 'up to 40 lower-case letters, digits, dots, dashes and underscores'
      : reservedNames.includes(name) && `none of ${reservedNames.join(', ')}`
  if (expected)
    throw new A2AError('invalid_option', `${where} must be ${expected}, and is '${abbreviate(String(name))}'`)
}

/**
 * Lists the peers that the options have rules for.
 *
 * @throws A2AError `invalid_option` for a name that no peer can have.
 */
export function peersNamedIn({ sharing, negotiation, trustedRoots, episodes }: PeerOptions): Set<string> {
  const namesIn = {
    'sharing.relay': sharing?.relay?.flatMap(({ from, to }) => [from, to]).filter((name) => name !== '*'),
    'negotiation.rules': negotiation?.rules?.flatMap(({ peer }) => peer ?? []),
    'episodes.poolAt': Array.isArray(episodes?.poolAt) ? episodes.poolAt : [],
    trustedRoots: trustedRoots?.filter((root) => typeof root === 'string').filter((name) => name !== 'self'),
  }
  for (const [option, names = []] of Object.entries(namesIn))
    for (const name of names) requireValidName(name, `a peer's name in ${option}`)
  return new Set(Object.values(namesIn).flatMap((names) => names ?? []))
}
