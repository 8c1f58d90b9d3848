import {
  A2AError,
  type ExperiencePacket,
  type JsonObject,
  type Redacted,
  type Redaction,
  redactForSharing,
  redactSecrets,
} from '@a2a/core'
import { abbreviate } from '@a2a/core/internal'
import { actors, type Change, type Parts, recordedChange, viewOf } from '../parts.ts'
import { draftLesson, packetDigestOf } from './identity.ts'
import { addLocal, checkedPacket, recordedByModel } from './local.ts'
import { eachLesson, findLesson, type ListOptions, lessonsKnownAs } from './lookup.ts'
import type { Lesson } from './staleness.ts'

export type ImportedPacket = {
  /** A `duplicate` changes nothing. Content that was rolled back or turned down here is one. */
  outcome: 'imported' | 'isolated' | 'duplicate'
  lesson: Lesson
  redacted: Redaction[]
}

export type ExportOptions = Pick<ListOptions, 'sender' | 'target'> & {
  /** Picks one lesson by its id or `delta_id`, in place of `sender` and `target`. */
  id?: string
  /** Default `active`. */
  status?: ListOptions['status'] | 'all'
  /** Also removes home paths, e-mail addresses and private hosts, as sending does. */
  forSharing?: boolean
  /** Hears of each lesson that is left out because retention has removed its content. */
  onPurged?(lesson: Lesson): void
}

/**
 * Stores a packet as this peer's own. Calls made together share a commit, so make many at once.
 *
 * @throws A2AError `invalid_lesson`, or `id_conflict` if this peer has other content under the id.
 */
export async function importPacket(parts: Parts, candidate: JsonObject): Promise<ImportedPacket> {
  const { value, removed: redacted } = redactSecrets(candidate)
  const packet = checkedPacket(value, parts.settings)
  const origin = packet.provenance?.source_ref === recordedByModel ? 'recorded' : 'imported'
  const draft = draftLesson(packet, actors.local, origin, parts.now())

  const store = async (importing: Change): Promise<ImportedPacket> => {
    const barredBy = await importing.read.lessons.barredBy(draft.contentDigest)
    const barring = barredBy && (await findLesson(importing, barredBy))
    // If that one has lost its content, this copy is stored as rejected, so that there is something to approve.
    const known =
      barring && !barring.purged_at
        ? barring
        : (await lessonsKnownAs(importing, packet.id)).find((lesson) =>
            isSame(importing, lesson, draft.packetDigest),
          )
    if (known) return { outcome: 'duplicate', lesson: known, redacted }
    if (await importing.read.lessons.find({ author: draft.author, id: packet.id, variant: draft.variant })) {
      throw new A2AError(
        'id_conflict',
        `another lesson here has the id ${abbreviate(packet.id)}; give this one a new id`,
      )
    }

    const hold = wasOutOfUse(packet)
      ? "it was not in use where it came from; the operator's approval releases it"
      : undefined
    const lesson = await addLocal(importing, draft, hold)
    return {
      outcome: lesson.status === 'isolated' || lesson.status === 'rejected' ? 'isolated' : 'imported',
      lesson,
      redacted,
    }
  }
  return (await recordedChange(parts, actors.local, store, { isRepeatable: true })).value
}

/** An export may have redacted it, and it is still the same lesson when it comes back. */
function isSame({ settings }: Change, { packet, packet_digest }: Lesson, digest: string): boolean {
  const digestAfter = ({ value }: Redacted<ExperiencePacket>) => packetDigestOf(value)
  return (
    packet_digest === digest ||
    digestAfter(redactSecrets(packet)) === digest ||
    digestAfter(redactForSharing(packet, settings)) === digest
  )
}

const wasOutOfUse = ({ prior_outcomes }: ExperiencePacket): boolean =>
  prior_outcomes?.last_status === 'rejected' || prior_outcomes?.last_status === 'isolated'

/** Oldest first, so that a lesson is imported before the one that supersedes it. */
export async function* exportPackets(
  parts: Parts,
  { id, status = 'active', forSharing, onPurged, ...filter }: ExportOptions = {},
): AsyncGenerator<Redacted<ExperiencePacket>> {
  const view = viewOf(parts)
  const wanted = status === 'all' ? undefined : status
  const lessons =
    id === undefined
      ? eachLesson(view, { ...filter, status: wanted, first: 'oldest' })
      : [await findLesson(view, id)].filter((lesson) => lesson.status === (wanted ?? lesson.status))
  for await (const lesson of lessons) {
    if (lesson.purged_at) {
      onPurged?.(lesson)
      continue
    }
    const packet = withVerdict(lesson)
    yield forSharing ? redactForSharing(packet, parts.settings) : redactSecrets(packet)
  }
}

/** A packet says whether it was in use, so that importing a full export elsewhere revives nothing. */
function withVerdict({ packet, status }: Lesson): ExperiencePacket {
  if (status === 'active' && !wasOutOfUse(packet)) return packet
  const last_status = status === 'active' ? 'absorbed' : status === 'isolated' ? 'isolated' : 'rejected'
  return { ...packet, prior_outcomes: { ...packet.prior_outcomes, last_status } }
}
