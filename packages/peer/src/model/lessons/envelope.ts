import type { HopBudget } from '@a2a/absorption-store'
import {
  type ExperiencePacket,
  type JsonObject,
  type Redaction,
  type Refusal,
  redactForSharing,
} from '@a2a/core'
import { digestOf, type KeyChain, readKeyChain } from '@a2a/crypto'
import { signStatement, verifyStatement } from '@a2a/crypto/jws'
import { actors } from '../../context/actors.ts'
import { maxHopLimit } from '../../context/limits.ts'
import type { ReadContext } from '../../context/services.ts'
import { statementTypes } from '../../context/wire.ts'
import { authorFor } from '../peers/authors.ts'
import type { Delivery } from '../peers/sender.ts'
import { packetDigestOf } from './identity.ts'
import type { Lesson } from './lesson.ts'

/** A packet that comes with no envelope has this limit. */
const defaultHopLimit = 3

/** The publishing rules keep this much of a chain, since more would only show how lessons are routed. */
const maxChainLength = 3

export const hopsLeft = ({ hops, hop_limit }: HopBudget): number => hop_limit - hops

/** Returns the hop limit that the operator last gave for a lesson, if any. */
export async function chosenHopLimit(
  { read }: ReadContext,
  { delta_id }: Lesson,
): Promise<number | undefined> {
  const shares = await read.shares.ofLesson(delta_id)
  return shares.find((share) => share.chosen_hop_limit !== undefined)?.chosen_hop_limit
}

/** `signer` holds the author's keys, as its request or else its envelope shows them. */
export type Authorship =
  { author: string; hopBudget: HopBudget; signer?: KeyChain; refusal?: undefined } | { refusal: Refusal }

/** Works out who wrote a packet and how far it has come, from its envelope or else its sender. */
export function readEnvelope(
  view: ReadContext,
  packetDigest: string,
  { sender: { name, peer, caller }, context = {}, verifiedEnvelope }: Delivery,
): Authorship {
  const senderKeys =
    peer?.fingerprint === undefined ? undefined : readKeyChain(caller?.keys ?? peer.keys ?? '')
  if (context.envelope === undefined) {
    const author = peer?.fingerprint === undefined ? name : authorFor(view, peer.fingerprint)
    return { author, hopBudget: { hops: 1, hop_limit: defaultHopLimit }, signer: senderKeys }
  }

  const refused = (detail: string): Authorship => ({ refusal: { code: 'invalid_envelope', detail } })
  const statement = verifiedEnvelope ?? verifyStatement(context.envelope, statementTypes.envelope)
  if (statement === undefined) return refused('its signature does not verify')
  const { digest, hop_limit } = statement.claims
  if (digest !== packetDigest) return refused('the packet is not the one that its author signed')
  if (!isHopCount(hop_limit) || !isHopCount(context.hops))
    return refused('hops and hop_limit must be whole numbers from 1')

  // A relay counts its own hops, but cannot claim to be the first.
  const { fingerprint } = statement.signer
  const hops = Math.max(context.hops, fingerprint === peer?.fingerprint ? 1 : 2)
  const hopBudget = { envelope: String(context.envelope), hops, hop_limit: Math.min(hop_limit, maxHopLimit) }
  const author = authorFor(view, fingerprint)
  if (hopsLeft(hopBudget) < 0 && author !== actors.local)
    return refused(`its author allows ${hopBudget.hop_limit} hops, and this is hop ${hops}`)
  // An author that brings an earlier envelope itself vouches for it with its current key.
  const signer = senderKeys?.fingerprint === fingerprint ? senderKeys : statement.signer
  return { author, hopBudget, signer }
}

const isHopCount = (value: unknown): value is number => Number.isInteger(value) && Number(value) >= 1

export type OutgoingPacket = { message: ExperiencePacket; context: JsonObject; removed: Redaction[] }

/** Returns a lesson as it leaves, with what travels beside it. */
export function outgoingPacket(view: ReadContext, lesson: Lesson, hopBudget: HopBudget): OutgoingPacket {
  const packet = withProvenance(lesson)
  // Its author redacted it before signing, and any change would void that signature.
  if (hopBudget.envelope)
    return { message: packet, context: { envelope: hopBudget.envelope, hops: hopBudget.hops }, removed: [] }

  const redaction = { ...view.settings, keep: lesson.kept_details }
  const { value: message, removed } = redactForSharing(packet, redaction)
  const claims = { digest: packetDigestOf(message), hop_limit: hopsLeft(hopBudget) + 1 }
  const envelope = signStatement(view.keyring.current(), statementTypes.envelope, claims)
  return { message, context: { envelope, hops: 1 }, removed }
}

/** The references are opaque: they hold no key, name or time. */
function withProvenance({ packet, origin, delta_id }: Lesson): ExperiencePacket {
  const reference = digestOf(delta_id).slice(0, 16)
  const { provenance, content } = packet
  if (origin !== 'received') return { provenance: { source_ref: `local_run:${reference}` }, ...packet }

  const chain = provenance ? [...(provenance.chain ?? []), provenance.source_ref] : []
  const dropped = chain.length - maxChainLength
  const droppedBefore = typeof content.chain_dropped_hops === 'number' ? content.chain_dropped_hops : 0
  // Members of another type are the author's own words, which the envelope covers.
  const canMark =
    ['undefined', 'boolean'].includes(typeof content.chain_truncated) &&
    ['undefined', 'number'].includes(typeof content.chain_dropped_hops)
  return {
    ...packet,
    provenance: { source_ref: `peer_absorbed:${reference}`, chain: chain.slice(-maxChainLength) },
    ...(dropped > 0 &&
      canMark && {
        content: { ...content, chain_truncated: true, chain_dropped_hops: droppedBefore + dropped },
      }),
  }
}
