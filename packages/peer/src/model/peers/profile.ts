import type { KnownPeer } from '@a2a/absorption-store'
import { type AgentProfile, type ExperiencePacket, isJsonObject, validateMessage } from '@a2a/core'
import type { KeyChain } from '@a2a/crypto'
import { signStatement, verifyStatement } from '@a2a/crypto/jws'
import { hourMs } from '../../context/durations.ts'
import type { ReadContext, WriteContext } from '../../context/services.ts'
import type { Settings } from '../../context/settings.ts'
import { statementTypes } from '../../context/wire.ts'

/** A card is a profile as its owner signed it, with the address that it gives for itself. */
export type Card = { text: string; signer: KeyChain; profile: AgentProfile; url?: string }

export function ownProfile({ settings, keyring }: ReadContext): AgentProfile {
  const { constraints, improvementPrefs, shareableTypes, interestTags } = settings.profile
  return {
    constraints,
    core_constraints: [...settings.coreConstraints],
    improvement_prefs: improvementPrefs,
    shareable_types: shareableTypes,
    interest_tags: interestTags,
    identity: { fingerprint: keyring.current().fingerprint, alg: 'ed25519' },
  }
}

/** It holds no time, so that an unchanged profile gives the same text and causes no write at the other end. */
export function ownCard(view: ReadContext): string {
  const { publicUrl } = view.settings
  return signStatement(view.keyring.current(), statementTypes.card, {
    profile: ownProfile(view),
    ...(publicUrl && { url: publicUrl }),
  })
}

export function readCard(text: unknown): Card | undefined {
  const statement = verifyStatement(text, statementTypes.card)
  const { profile, url } = statement?.claims ?? {}
  const checked = isJsonObject(profile) ? validateMessage(profile, 'profile') : undefined
  if (!statement || checked?.kind === undefined) return undefined
  if (checked.message.identity?.fingerprint !== statement.signer.fingerprint) return undefined
  return {
    text: String(text),
    signer: statement.signer,
    profile: checked.message,
    ...(typeof url === 'string' && { url }),
  }
}

/** Takes up a peer's card if it is new, and its own. One that is past the rate comes again with the next exchange. */
export async function updatePeerCard(write: WriteContext, name: string, text: unknown): Promise<void> {
  const peer = await write.tx.peers.get(name)
  const card = peer?.card === text ? undefined : readCard(text)
  if (peer === undefined || card === undefined || card.signer.fingerprint !== peer.fingerprint) return
  await changeProfile(write, peer, { profile: card.profile, card: card.text })
}

/** It says whether the change was within the peer's rate, and so was made. */
export async function changeProfile(
  { tx, settings, audit, nowMs }: WriteContext,
  peer: KnownPeer,
  { profile, card }: Pick<KnownPeer, 'profile' | 'card'>,
): Promise<boolean> {
  const counter = { name: 'profiles', sender: peer.name }
  const changes = (await tx.counters.read(counter, nowMs))?.value ?? 0
  if (changes >= settings.limits.profileChangesPerSenderPerHour) return false
  await tx.counters.increment(counter, nowMs, hourMs)
  await tx.peers.put({ ...peer, profile, card }, { ...audit, kind: 'profile_changed' })
  return true
}

/** Lists a packet's target and tags, in lower case. */
export function topicsOf({ absorption, content }: ExperiencePacket): string[] {
  const tags = Array.isArray(content.tags) ? content.tags : []
  return [absorption.target, ...tags].flatMap((topic) =>
    typeof topic === 'string' ? topic.toLowerCase() : [],
  )
}

/** An empty list asks for everything. */
export const matchesInterests = (wanted: string[] | undefined, offered: string[]): boolean =>
  !wanted?.length || wanted.some((topic) => offered.includes(topic.toLowerCase()))

/** Says why the two profiles rule out sending this packet, if they do. */
export function whyUnwanted(
  { profile }: Settings,
  packet: ExperiencePacket,
  peer?: KnownPeer,
): string | undefined {
  if (!profile.shareableTypes.includes(packet.type))
    return `${packet.type} is not among this peer's shareable types`
  const topics = topicsOf(packet)
  if (!matchesInterests(peer?.profile?.improvement_prefs, [packet.type, ...topics]))
    return `${peer?.name} does not ask for a ${packet.type}`
  return matchesInterests(peer?.profile?.interest_tags, topics)
    ? undefined
    : `it has none of the tags that ${peer?.name} asks for`
}
