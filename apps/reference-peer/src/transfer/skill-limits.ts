import { isA2AError, isJsonObject, type JsonObject } from '@a2a/core'
import type { Peer } from '@a2a/peer'
import type { FoundPacket } from './entry.ts'
import type { SkillRecord } from './skill-folder.ts'
import { exportedSkillName, untrustedSlug } from './skill-text.ts'

const heldForReview = (packet: JsonObject): JsonObject => ({
  ...packet,
  prior_outcomes: { last_status: 'isolated' },
})

/** A formatter's change is an edit too, and must not bring back a lesson that is out of use here. */
export async function packetToImport(
  peer: Pick<Peer, 'show'>,
  { packet, editOf }: FoundPacket,
): Promise<JsonObject> {
  if (editOf === undefined) return packet
  try {
    return (await peer.show(editOf)).status === 'active' ? packet : heldForReview(packet)
  } catch (error) {
    if (isA2AError(error, 'lesson_not_found')) return packet
    if (isA2AError(error, 'ambiguous_id')) return heldForReview(packet)
    throw error
  }
}

/**
 * A skill that was edited, or parted from its packet, is read as a note. That must not make a peer's words our own,
 * nor free a lesson from its expiry or its project. Any other note comes back as it is.
 */
export function withSkillLimits(
  note: JsonObject,
  record: SkillRecord | undefined,
): { packet: JsonObject; warning?: string; editOf?: string } {
  const content = isJsonObject(note.content) ? note.content : {}
  if (record) {
    const { id, provenance, expiry, content: original } = record.packet
    const only_in_project = isJsonObject(original) ? original.only_in_project : undefined
    const packet = {
      ...note,
      ...(provenance && { provenance }),
      ...(expiry && { expiry }),
      content: { ...content, ...(only_in_project && { only_in_project }) },
    }
    return { packet, warning: 'it was edited after its export, so it is a new lesson', editOf: String(id) }
  }

  const slug = typeof content.title === 'string' ? exportedSkillName.exec(content.title)?.[1] : undefined
  if (slug === undefined) return { packet: note }
  return {
    packet: {
      ...heldForReview(note),
      ...(slug === untrustedSlug && { provenance: { source_ref: 'peer_absorbed:skill' } }),
    },
    warning: 'it is an exported skill without its packet.a2a, so its source and its limits are not known',
  }
}
