// A file holds only packets, so what limits a lesson here has to be written into its packet. Anyone can write
// these marks, and so each of them can only lower what an import would give a packet that has none.

import { type ExperiencePacket, judgeExpiry, omit } from '@a2a/core'
import { digestOf } from '@a2a/crypto'
import type { Lesson } from './lesson.ts'

/** This is the `sender` of a peer's lesson that came in a file. No peer can have this name. */
export const fileSender = 'file:import'

const peerPrefix = 'peer_absorbed:'
const hopLimitEntry = /^hop_limit:([1-9]\d?)$/

/** A lesson gets the second form only as it is sent, so it is found only in the exports of those who received it. */
export function isMarkedAsFromPeer({ provenance }: ExperiencePacket): boolean {
  const source = provenance?.source_ref ?? ''
  return source.startsWith(peerPrefix) || /^local_run:[0-9a-f]{16}$/.test(source)
}

export const wasOutOfUse = ({ prior_outcomes }: ExperiencePacket): boolean =>
  prior_outcomes?.last_status === 'rejected' || prior_outcomes?.last_status === 'isolated'

/** Reads the limit that the author chose for the lesson in the home that it was exported from. */
export function markedHopLimit({ provenance }: ExperiencePacket): number | undefined {
  const limit = provenance?.chain?.map((entry) => hopLimitEntry.exec(entry)?.[1]).find(Boolean)
  return limit === undefined ? undefined : Number(limit)
}

/** Returns the lesson's packet as it goes into a file. `hopLimit` is the one that its author chose here, if any. */
export function markedPacket(lesson: Lesson, hopLimit: number | undefined): ExperiencePacket {
  const provenance =
    lesson.origin === 'received' || isMarkedAsFromPeer(lesson.packet)
      ? peerProvenance(lesson)
      : hopLimit !== undefined && provenanceWithHopLimit(lesson.packet, hopLimit)
  const notAfter = deadlineToFix(lesson)
  return {
    ...withVerdict(lesson),
    ...(provenance && { provenance }),
    ...(notAfter && { expiry: { ...lesson.packet.expiry, not_after: notAfter } }),
  }
}

/** Of the marks, only this one changes a packet's digest. */
export function withoutFixedDeadline(packet: ExperiencePacket): ExperiencePacket {
  const { expiry, ...rest } = packet
  const others = omit(expiry ?? {}, ['not_after'])
  return Object.keys(others).length === 0 ? rest : { ...rest, expiry: others }
}

function withVerdict({ packet, status }: Lesson): ExperiencePacket {
  if (status === 'active' && !wasOutOfUse(packet)) return packet
  const last_status = status === 'active' ? 'absorbed' : status === 'isolated' ? 'isolated' : 'rejected'
  return { ...packet, prior_outcomes: { ...packet.prior_outcomes, last_status } }
}

function peerProvenance({ packet: { provenance }, delta_id }: Lesson): ExperiencePacket['provenance'] {
  // A sender's own wording does not do as the mark, since it could be made for redaction to remove.
  if (/^peer_absorbed:[0-9a-f]{16}$/.test(provenance?.source_ref ?? '')) return provenance
  return {
    source_ref: peerPrefix + digestOf(delta_id).slice(0, 16),
    ...(provenance && { chain: [...(provenance.chain ?? []), provenance.source_ref] }),
  }
}

function provenanceWithHopLimit(
  { provenance }: ExperiencePacket,
  limit: number,
): ExperiencePacket['provenance'] {
  const { source_ref = 'local_run:exported', chain = [] } = provenance ?? {}
  return { source_ref, chain: [...chain.filter((entry) => !hopLimitEntry.test(entry)), `hop_limit:${limit}`] }
}

/** Gives the time when the lesson ends here, if its packet alone would end later: a duration restarts, and an agreement stays behind. */
function deadlineToFix({ packet, status, created_at, conditional_until }: Lesson): string | undefined {
  const never = Number.POSITIVE_INFINITY
  const isWaiting = status === 'isolated' || status === 'expired'
  const deadlineIfReceivedAt = (receivedAtMs: number): number =>
    judgeExpiry(packet.expiry, { nowMs: 0, receivedAtMs, isWaiting, toolVersions: {} }).deadlineMs ?? never

  const agreedMs = conditional_until === undefined ? never : Date.parse(conditional_until)
  const deadlineMs = Math.min(deadlineIfReceivedAt(Date.parse(created_at)), agreedMs)
  return deadlineMs < deadlineIfReceivedAt(never) ? new Date(deadlineMs).toISOString() : undefined
}
