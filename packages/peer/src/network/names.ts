import type { KnownPeer } from '@a2a/absorption-store'
import { A2AError } from '@a2a/core'
import { abbreviate } from '@a2a/core/internal'
import type { PeerOptions } from '../options.ts'
import { actors, type Change, type View } from '../parts.ts'
import { keyName } from './authors.ts'

const namePattern = /^[a-z0-9][a-z0-9._-]{0,39}$/

/** Among the trusted roots, `self` is this peer. */
const reservedNames: string[] = [...Object.values(actors), 'self']

/** @throws A2AError `invalid_option` */
export function demandName(name: string, where = "a peer's name"): void {
  const expected =
    typeof name !== 'string' || !namePattern.test(name)
      ? 'up to 40 lower-case letters, digits, dots, dashes and underscores'
      : reservedNames.includes(name) && `none of ${reservedNames.join(', ')}`
  if (expected)
    throw new A2AError('invalid_option', `${where} must be ${expected}, and is '${abbreviate(String(name))}'`)
}

/**
 * The peers that the options have rules for.
 *
 * @throws A2AError `invalid_option` for a name that no peer can have.
 */
export function peersNamedIn({ sharing, negotiation, trustedRoots }: PeerOptions): Set<string> {
  const namesIn = {
    'sharing.relay': sharing?.relay?.flatMap(({ from, to }) => [from, to]).filter((name) => name !== '*'),
    'negotiation.rules': negotiation?.rules?.flatMap(({ peer }) => peer ?? []),
    trustedRoots: trustedRoots?.filter((root) => typeof root === 'string').filter((name) => name !== 'self'),
  }
  for (const [option, names = []] of Object.entries(namesIn))
    for (const name of names) demandName(name, `a peer's name in ${option}`)
  return new Set(Object.values(namesIn).flatMap((names) => names ?? []))
}

/** What rules know a peer by. A name of its own choosing may be one that a later rule means for another. */
export const nameForRules = ({ name, is_self_named, fingerprint = '' }: KnownPeer): string =>
  is_self_named ? keyName(fingerprint) : name

/** As close as can be to a name that somebody else suggested, and none that a peer, a rule or an invite has. */
export async function freeName({ tx, settings, nowMs }: Change, suggestion: unknown): Promise<string> {
  const words =
    typeof suggestion === 'string'
      ? suggestion
          .slice(0, 100)
          .toLowerCase()
          .match(/[a-z0-9]+/g)
      : null
  const stem = words?.join('-').slice(0, 32) ?? 'peer'
  const promised = (await tx.invites.unexpired(nowMs)).map(({ name }) => name)
  const spokenFor = new Set([...reservedNames, ...settings.namedPeers, ...promised])
  for (let count = 1; ; count++) {
    const name = count === 1 ? stem : `${stem}-${count}`
    if (!spokenFor.has(name) && !(await tx.peers.get(name))) return name
  }
}

/**
 * Checks a name that the operator gives to the holder of `fingerprint`, or with none to whoever comes.
 *
 * @throws A2AError `peer_exists`
 */
export async function demandFreeName({ read }: View, name: string, fingerprint?: string): Promise<void> {
  const known = fingerprint === undefined ? undefined : await read.peers.withFingerprint(fingerprint)
  if (known?.name === name) return
  if (known) throw new A2AError('peer_exists', `that peer is called ${known.name} here, and keeps its name`)

  const holder = await read.peers.get(name)
  if (holder === undefined) return
  const whose = holder.is_removed
    ? 'a removed peer'
    : holder.is_self_named
      ? 'a peer that chose it'
      : 'a peer'
  throw new A2AError(
    'peer_exists',
    `the name ${name} belongs to ${whose}; give another, or none if that peer is to pair again`,
  )
}
