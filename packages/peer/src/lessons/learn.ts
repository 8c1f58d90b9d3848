import type { Lesson, NewLesson, Standing } from '@a2a/absorption-store'
import {
  A2AError,
  type AbsorptionMethod,
  canonicalJson,
  checkContent,
  type ExperiencePacket,
  isUsableString,
  type JsonObject,
  maxBodyBytes,
  type PacketType,
  parseJson,
  reasonFor,
  validateMessage,
} from '@a2a/core'
import { digestOf } from '@a2a/crypto'
import type { Settings } from '../options.ts'
import { actors, type Change, change, type Parts } from '../parts.ts'
import { draftLesson } from './identity.ts'
import { barredStanding, checkPolicy, whyNeverUsed } from './policy.ts'
import { activeOn, isolatedBecause } from './result.ts'

/** Leaves room for the nonce, the timestamp and the signature, so that whatever is learned can be sent. */
const maxPacketBytes = maxBodyBytes - 1024

export type LearnInput = {
  /** What went wrong, best in the words of the error itself. */
  problem: string
  fix: string
  tags?: string[]
  /** The topic. Trials and `recall` go by it. */
  target?: string
  /** Further members of `content`, such as settings for a program to read. */
  details?: JsonObject
  /** Default `failure_mode`. */
  type?: PacketType
  /** Default `retrieval`. */
  method?: AbsorptionMethod
  expiry?: JsonObject
}

/** The id comes from the lesson itself, so learning it twice stores it once. */
export async function learn(parts: Parts, input: LearnInput): Promise<Lesson> {
  const packet = checkedPacket(packetFrom(input), parts.settings)
  const draft = draftLesson(packet, actors.local, 'learned', parts.now())
  return change(parts, actors.local, async (learning) => {
    const { tx, cause } = learning
    const known = await tx.lessons.find({ author: draft.author, id: packet.id, variant: draft.variant })
    return known ?? tx.lessons.add(draft, await localStanding(learning, draft), cause)
  })
}

function packetFrom({
  problem,
  fix,
  tags = [],
  target,
  details,
  type,
  method,
  expiry,
}: LearnInput): JsonObject {
  for (const [name, text] of Object.entries({ problem, fix })) {
    if (!isUsableString(text))
      throw new A2AError('invalid_lesson', `a lesson needs a ${name}, and this one is blank`)
  }
  const body = {
    type: type ?? 'failure_mode',
    content: { ...details, problem, fix, ...(tags.length > 0 && { tags }) },
    absorption: { method: method ?? 'retrieval', ...(target !== undefined && { target }) },
    ...(expiry && { expiry }),
  }
  return { id: `lesson-${digestOf(body).slice(0, 16)}`, ...body }
}

/** @throws A2AError `invalid_lesson` for what no peer would take either. */
function checkedPacket(candidate: JsonObject, settings: Settings): ExperiencePacket {
  const text = canonicalJson(candidate)
  if (Buffer.byteLength(text) > maxPacketBytes) {
    throw new A2AError('invalid_lesson', `the lesson is larger than ${maxPacketBytes} bytes`)
  }
  // Read back, so that what is too deep for a receiver fails here.
  const checked = validateMessage(parseJson(text) as JsonObject, 'packet')
  if (checked.refusal) throw new A2AError('invalid_lesson', reasonFor(checked.refusal))
  const refusal = checkPolicy(checked.message, settings)
  if (refusal) throw new A2AError('invalid_lesson', reasonFor(refusal))
  return checked.message
}

/** A local lesson that trips the screen is held, not refused: its text may have come from anywhere, or be harmless. */
async function localStanding(
  { tx }: Change,
  { packet, deltaId, contentDigest }: NewLesson,
): Promise<Standing> {
  const barred = await barredStanding(tx, contentDigest)
  if (barred) return barred
  const flagged = checkContent(packet)
  const held =
    whyNeverUsed(packet) ?? (flagged && `${reasonFor(flagged)}; the operator's approval releases it`)
  return held ? isolatedBecause(held) : activeOn('local', deltaId, { note: 'learned here, and not tested' })
}
