import { A2AError, type JsonValue, type Refusal } from '@a2a/core'
import { continuesChain, digestOf } from '@a2a/crypto'
import { actors } from '../../context/actors.ts'
import { dayMs } from '../../context/durations.ts'
import type { Uses, WriteContext } from '../../context/services.ts'
import { firstEnvelopeOf, isRetired } from '../../model/lessons/author-keys.ts'
import { eraseHeldPacket, eraseLesson } from '../../model/lessons/erasure.ts'
import { isExactCopy } from '../../model/lessons/identity.ts'
import type { Lesson } from '../../model/lessons/lesson.ts'
import { findLesson } from '../../model/lessons/lookup.ts'
import { type NotifiedPeers, notifyRecipients } from '../../model/lessons/notify-peers.ts'
import { erasedByAuthor, retracted } from '../../model/lessons/result.ts'
import {
  keptRetraction,
  type Retraction,
  readRetraction,
  retractionOf,
  signRetraction,
} from '../../model/lessons/retraction-statement.ts'
import { setStatus } from '../../model/lessons/status.ts'
import { authorFor } from '../../model/peers/authors.ts'
import { currentPeers } from '../../model/peers/known-peers.ts'
import { wasRestored } from '../../model/peers/start-resend.ts'
import { mayRelay } from './offers.ts'

const maxSuccessors = 20

export type RetractedLesson = Lesson & NotifiedPeers

/** Takes a lesson of our own out of use, here and wherever it has gone. It can be repeated. */
export function retract(services: Uses<'transact'>, id: string): Promise<RetractedLesson> {
  return services.transact(actors.local, async (write) => {
    const lesson = await findLesson(write, id)
    if (lesson.author !== actors.local) {
      throw new A2AError(
        'not_the_author',
        `only its author can retract ${lesson.delta_id}; roll it back instead`,
      )
    }
    const { erases = false } = readRetraction(await retractionOf(write, lesson)) ?? {}
    const withdrawn = await retractOwn(write, lesson, { erases })
    // Sharing replaces a lesson by a copy when it has to leave with other details, and its author may know only the first id.
    for (let copy = await copyThatReplaces(write, lesson); copy; copy = await copyThatReplaces(write, copy))
      await retractOwn(write, copy, { erases })
    return withdrawn
  })
}

async function copyThatReplaces(
  { read }: WriteContext,
  { author, id, packet }: Lesson,
): Promise<Lesson | undefined> {
  const successors = await read.lessons.list({ author, supersedes: id }, maxSuccessors)
  return successors.find((next) => next.status !== 'rolled_back' && isExactCopy(next.packet, packet))
}

export async function retractOwn(
  write: WriteContext,
  lesson: Lesson,
  { erases }: Pick<Retraction, 'erases'>,
): Promise<RetractedLesson> {
  const { tx } = write
  const statement = signRetraction(write, { id: lesson.id, erases })
  await tx.retractions.add(lesson.author, lesson.id, statement)
  return withdraw(write, lesson, statement, erases)
}

/** Any paired peer may bring a retraction, since only the author's signature gives it effect. */
export async function receiveRetraction(
  write: WriteContext,
  text: JsonValue | undefined,
): Promise<Refusal | undefined> {
  const { tx, settings, cause, nowMs } = write
  const retraction = readRetraction(text)
  if (!retraction) return { code: 'invalid_envelope', detail: 'that is no signed retraction' }

  const { signer, id, erases } = retraction
  const statement = String(text)
  const author = authorFor(write, signer.fingerprint)
  const lesson = await tx.lessons.find({ author, id, variant: '' })
  const envelope = lesson && (await firstEnvelopeOf(write, lesson))
  const earlier = readRetraction(await keptRetraction(write, { author, id }, envelope))
  if (earlier && !addsTo(earlier, retraction)) return undefined
  if (await isRetired(write, signer, envelope))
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

  await tx.retractions.add(author, id, statement)
  if (await wasRestored(write))
    await tellAllOnward(write, lesson?.delta_id ?? digestOf([author, id]), statement)
  if (lesson) {
    await withdraw(write, lesson, statement, erases)
    return undefined
  }

  await tx.events.append({ ...cause, kind: 'retracted_early', detail: { author, packet_ref: id } })
  const authorAsPeer = erases ? await tx.peers.withFingerprint(signer.fingerprint) : undefined
  if (authorAsPeer) await eraseHeldPacket(write, authorAsPeer.name, id)
  return undefined
}

/** A store of format 1 kept an erasure as a plain retraction, and passed it on whole. */
export async function applyKeptErasures(services: Uses<'store' | 'transact'>): Promise<void> {
  for (const deltaId of await services.store.retractions.unerased()) {
    await services.transact(actors.local, async (write) => {
      const lesson = await findLesson(write, deltaId)
      if (readRetraction(await retractionOf(write, lesson))?.erases)
        await eraseLesson(write, lesson, erasedByAuthor)
    })
  }
}

/** A retraction under a later key is news too, since peers further on may have refused the first. */
const addsTo = (earlier: Retraction, { signer, erases }: Retraction): boolean =>
  continuesChain(signer, earlier.signer.text) &&
  (signer.text !== earlier.signer.text || (erases && !earlier.erases))

/** It is passed on whatever has become of the lesson here, since others may still be using it. */
async function withdraw(
  write: WriteContext,
  lesson: Lesson,
  statement: string,
  erases: boolean,
): Promise<RetractedLesson> {
  const followers = await notifyRecipients(write, lesson, 'retraction', { statement })
  if (lesson.erased_at) return { ...lesson, ...followers }
  // Another's erasure bars nothing, or a peer could keep any content out by copying and erasing it.
  const isOwn = lesson.author === actors.local
  if (erases) return { ...(await eraseLesson(write, lesson, erasedByAuthor, { bar: isOwn })), ...followers }
  const isOut = lesson.status === 'rolled_back' || lesson.status === 'rejected'
  return { ...(isOut ? lesson : await setStatus(write, lesson, retracted)), ...followers }
}

/** A restored store may have forgotten whom it passed a lesson to, so a retraction goes to all who could have it. */
async function tellAllOnward(write: WriteContext, subject: string, statement: string): Promise<void> {
  const { tx, settings, cause } = write
  const from = await tx.peers.get(cause.actor)
  for (const to of await currentPeers(write)) {
    if (from && to.fingerprint !== undefined && mayRelay(settings, from, to))
      await tx.outbox.add({ peer: to.name, kind: 'retraction', subject, body: { statement } })
  }
}
