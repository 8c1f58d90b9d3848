import type { Standing } from '@a2a/absorption-store'
import { A2AError, type JsonObject, type JsonValue, type Refusal } from '@a2a/core'
import { continuesChain, verifyStatement } from '@a2a/crypto/internal'
import { dayMs } from '../durations.ts'
import { countFeedback } from '../lessons/feedback.ts'
import { findLesson } from '../lessons/lookup.ts'
import { asOfNow, type Lesson } from '../lessons/staleness.ts'
import { rollBackForHarm, setStanding } from '../lessons/standing.ts'
import { maxNameLength } from '../limits.ts'
import { actors, type Change, change, type Parts } from '../parts.ts'
import { authorFor } from './authors.ts'
import { type Followers, tellRecipients } from './followers.ts'
import {
  firstEnvelopeOf,
  isRetired,
  keptRetraction,
  signerOfRetraction,
  signRetraction,
} from './retraction-keys.ts'
import { statementTypes } from './wire.ts'

export const retracted: Standing = { status: 'rolled_back', reason: 'retracted: by its author' }

export type RetractedLesson = Lesson & Followers

/** Takes a lesson of our own out of use, here and wherever it has gone. It can be repeated. */
export function retract(parts: Parts, id: string): Promise<RetractedLesson> {
  return change(parts, actors.local, async (retracting) => {
    const lesson = await findLesson(retracting, id)
    if (lesson.author !== actors.local) {
      throw new A2AError(
        'not_the_author',
        `only its author can retract ${lesson.delta_id}; roll it back instead`,
      )
    }
    const statement = signRetraction(retracting, lesson.id)
    await retracting.tx.retractions.add(lesson.author, lesson.id, statement)
    return withdraw(retracting, lesson, statement)
  })
}

/** Any paired peer may bring a retraction, since only the author's signature gives it effect. */
export async function takeRetraction(
  delivery: Change,
  text: JsonValue | undefined,
): Promise<Refusal | undefined> {
  const { tx, settings, cause, nowMs } = delivery
  const statement = verifyStatement(text, statementTypes.retraction)
  const id = statement?.claims.id
  if (!statement || !isPacketId(id))
    return { code: 'invalid_envelope', detail: 'that is no signed retraction' }

  const { signer } = statement
  const author = authorFor(delivery, signer.fingerprint)
  const lesson = await tx.lessons.find({ author, id, variant: '' })
  const envelope = lesson && (await firstEnvelopeOf(delivery, lesson))
  // One under a later key is news, since peers further on may have refused the first.
  const earlier = signerOfRetraction(await keptRetraction(delivery, { author, id }, envelope))
  if (earlier && (signer.text === earlier.text || !continuesChain(signer, earlier.text))) return undefined
  if (await isRetired(delivery, signer, envelope))
    return { code: 'invalid_envelope', detail: 'the key that signed the retraction has been retired' }

  const limit = settings.limits.earlyRetractionsPerSenderPerDay
  if (
    !lesson &&
    (await tx.counters.increment({ name: 'retractions', sender: cause.actor }, nowMs, dayMs)) > limit
  ) {
    return {
      code: 'quota_exceeded',
      detail: `more than ${limit} retractions a day of lessons that are not here`,
    }
  }

  await tx.retractions.add(author, id, String(text))
  if (lesson) await withdraw(delivery, lesson, String(text))
  else await tx.events.append({ ...cause, kind: 'retracted_early', detail: { author, packet_ref: id } })
  return undefined
}

/** It is passed on whatever has become of the lesson here, since others may still be using it. */
async function withdraw(withdrawal: Change, lesson: Lesson, statement: string): Promise<RetractedLesson> {
  const followers = await tellRecipients(withdrawal, lesson, 'retraction', { statement })
  const isOut = lesson.status === 'rolled_back' || lesson.status === 'rejected'
  return { ...(isOut ? lesson : await setStanding(withdrawal, lesson, retracted)), ...followers }
}

/**
 * A warning counts only from a peer that passed the lesson to us, and as one report of harm. If trust in that
 * peer was all the evidence that we had, none is left.
 */
export async function takeWarning(
  delivery: Change,
  { id, author }: JsonObject,
): Promise<Refusal | undefined> {
  const { read, cause } = delivery
  if (!isPacketId(id) || !isPacketId(author))
    return { code: 'schema_invalid', detail: 'a warning needs an id and an author' }
  const stored = await read.lessons.find({ author: authorFor(delivery, author), id, variant: '' })
  if (!stored || !(await read.routes.get(stored.delta_id, cause.actor))) return undefined

  const lesson = await countFeedback(delivery, asOfNow(delivery, stored), 'harmed')
  if (lesson.evidence === 'trust' && lesson.sender === cause.actor) {
    await rollBackForHarm(delivery, lesson, 'the peer that it was trusted from found it harmful')
  }
  return undefined
}

const isPacketId = (value: JsonValue | undefined): value is string =>
  typeof value === 'string' && value.length <= maxNameLength && !value.includes('\0')
