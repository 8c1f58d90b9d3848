import type { ConsentRequest, Grant, Peer } from '@a2a/peer'

/** Describes the chain, and then what only this home knows about it. */
export async function describeChain(peer: Peer, grant: Grant): Promise<string[]> {
  const { fingerprint, key_id } = peer.identity()
  const names = new Map((await peer.peers()).map((known) => [known.fingerprint, `your peer ${known.name}`]))
  names.set(fingerprint, 'you').set(key_id, 'you')
  const keys = new Set([grant.rootIssuer.split(':').at(-1), ...grant.hops.map(({ holder }) => holder)])
  return [
    ...grant.text.split('\n'),
    ...[...keys].flatMap((key) => (key && names.has(key) ? [`${key} is ${names.get(key)}.`] : [])),
    ...(grant.problem && !grant.text.includes(grant.problem) ? [`It cannot be used: ${grant.problem}.`] : []),
    ...(grant.is_revoked ? ['This peer knows it to be revoked.'] : []),
  ]
}

/** Describes the chain's last grant, which is the one that counts. */
export function describeGrant({ hash, role, peer, workflow, hops, is_revoked, problem }: Grant): string[] {
  const { holder, expiresAt, may = [] } = hops.at(-1) ?? {}
  const standing = role === 'issued' ? `issued to ${peer ?? holder}` : `held${peer ? ` for ${peer}` : ''}`
  return [
    `${hash}  (${standing}; ${is_revoked ? 'revoked' : (problem ?? `until ${expiresAt}`)})`,
    `  workflow: ${workflow}`,
    ...may.map((action) => `  permits ${action}`),
  ]
}

export function describeConsentRequest(request: ConsentRequest): string[] {
  return [
    `${request.id}  (from ${request.sender}, at ${request.asked_at})`,
    `  workflow: ${request.workflow}`,
    `  refused because ${request.lacks}`,
    ...request.would_permit.map((action) => `  consent permits ${action}`),
    `  any number of times, until ${request.expires_at}`,
  ]
}
