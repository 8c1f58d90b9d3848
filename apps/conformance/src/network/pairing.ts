import { Mismatch, type PeerClient } from '../client/peer-client.ts'
import { SkipCase } from '../skip.ts'
import { assertFitsSchema, assertThat, cardIn, fetchDocument, SigningClient, urlOn } from './member.ts'
import { decodeJsonPart } from './statements.ts'

/** The code's own `url` is never called: the suite talks only to the peer that it was given. */
export async function newInvite(peer: PeerClient): Promise<{ key: string; secret: string }> {
  if (!peer.inviter) throw new SkipCase('it needs invite codes (--invite-cmd)')
  const output = await peer.inviter(urlOn(peer)).catch((error: Error) => {
    throw new Mismatch({ expected: 'an invite command that succeeds', received: error.message.slice(-500) })
  })
  const invite = decodeJsonPart(/a2a-invite-([\w-]+)/.exec(output)?.[1] ?? '')
  assertThat(invite, 'an invite code from the invite command', output)
  const { key, secret } = assertFitsSchema('invite', invite)
  return { key: String(key), secret: String(secret) }
}

export async function newPairedClient(peer: PeerClient): Promise<SigningClient> {
  const { key, secret } = await newInvite(peer)
  return new SigningClient(peer, key).pair(secret)
}

/** Creates a key that the peer has never seen. */
export async function unpairedClient(peer: PeerClient): Promise<SigningClient> {
  const document = await fetchDocument(peer, 'a2a-profile.json', 'profileDocument')
  return new SigningClient(peer, cardIn(document).signer.fingerprint)
}

const paired = new Map<string, SigningClient>()

/**
 * Cases share this paired key, since each invite costs a process. A case must change neither its key nor its card.
 */
export async function pairedAs(peer: PeerClient, name: 'alice' | 'bob' | 'pooler'): Promise<SigningClient> {
  const place = `${name} ${peer.url} ${(await unpairedClient(peer)).audience}`
  const member = paired.get(place) ?? (await newPairedClient(peer))
  paired.set(place, member)
  return new SigningClient(peer, member.audience, member.identity)
}

export const aliceAndBob = async (peer: PeerClient) =>
  [await pairedAs(peer, 'alice'), await pairedAs(peer, 'bob')] as const

/** Has the operator remove this key. */
export const removePeer = ({ peer, identity }: SigningClient) =>
  peer.setUp('remove-peer', { fingerprint: identity.fingerprint })
