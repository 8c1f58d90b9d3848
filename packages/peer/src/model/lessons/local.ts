import type { LessonState, NewLesson } from '@a2a/absorption-store'
import {
  A2AError,
  canonicalJson,
  checkContent,
  type ExperiencePacket,
  formatRefusalReason,
  type JsonObject,
  parseJson,
  validateMessage,
} from '@a2a/core'
import { maxSendableBytes } from '../../context/limits.ts'
import type { WriteContext } from '../../context/services.ts'
import type { Settings } from '../../context/settings.ts'
import type { Lesson } from './lesson.ts'
import { checkPolicy, statusIfBarred, whyNeverUsed } from './policy.ts'
import { activeState, heldByScreen, isolatedBecause, rejectedByScreen } from './result.ts'
import { addLesson, statusIfSuperseded } from './status.ts'

/** @throws A2AError `invalid_lesson` for what no peer would take either. */
export function checkedPacket(candidate: JsonObject, settings: Settings): ExperiencePacket {
  const text = canonicalJson(candidate)
  if (Buffer.byteLength(text) > maxSendableBytes) {
    throw new A2AError('invalid_lesson', `the lesson is larger than ${maxSendableBytes} bytes`)
  }
  // The text is parsed again, so that what is too deep for a receiver fails here.
  const checked = validateMessage(parseJson(text) as JsonObject, 'packet')
  if (checked.refusal) throw new A2AError('invalid_lesson', formatRefusalReason(checked.refusal))
  const refusal = checkPolicy(checked.message, settings)
  if (refusal) throw new A2AError('invalid_lesson', formatRefusalReason(refusal))
  return checked.message
}

/** Stores a lesson that was learned, recorded or imported here. `hold` keeps it out of use. */
export async function addLocal(write: WriteContext, draft: NewLesson, hold?: LessonState): Promise<Lesson> {
  const settled =
    (await statusIfBarred(write.read, draft.contentDigest)) ?? (await statusIfSuperseded(write, draft))
  return addLesson(write, draft, settled ?? localStatus(draft, hold))
}

function localStatus({ packet, deltaId, origin }: NewLesson, hold: LessonState | undefined): LessonState {
  const flagged = checkContent(packet)
  // A model may be repeating what a hostile page told it. What a person writes is held at worst.
  if (flagged && !flagged.isDoubtful && (origin === 'recorded' || origin === 'received'))
    return rejectedByScreen(flagged)
  if (hold?.status === 'rejected') return hold
  if (flagged) return heldByScreen(flagged)
  const why = whyNeverUsed(packet)
  if (why) return isolatedBecause(why)
  if (hold) return hold
  const how = origin === 'recorded' ? 'recorded here by a model' : `${origin} here`
  return activeState('local', deltaId, { note: `${how}, and not tested` })
}
