import type { Lesson, NewLesson, Standing } from '@a2a/absorption-store'
import { type ExperiencePacket, type Refusal, reasonFor } from '@a2a/core'
import { draftLesson } from '../lessons/identity.ts'
import { barredStanding, checkPolicy, whyNeverUsed } from '../lessons/policy.ts'
import { isolatedBecause } from '../lessons/result.ts'
import type { Change } from '../parts.ts'
import { awaitingTrial, nextTrialSlot, queueTrial } from '../trials/schedule.ts'
import { noteMessage } from './traffic.ts'

export type Admission = { lesson: Lesson; refusal?: undefined } | { lesson?: undefined; refusal: Refusal }

/**
 * Stores a packet as a lesson, with its trial if one is due. A packet that is known already changes nothing.
 * One that the screen `flagged` is kept as rejected, so that the operator can see what was tried.
 */
export async function admit(
  delivery: Change,
  packet: ExperiencePacket,
  flagged: Refusal | undefined,
): Promise<Admission> {
  const { tx, settings, cause } = delivery
  const refused = (refusal: Refusal): Admission => ({ refusal: flagged ?? refusal })

  const unfit = checkPolicy(packet, settings)
  if (unfit) return refused(unfit)

  const draft = draftLesson(packet, cause.actor, 'received', cause.atMs)
  const known = await tx.lessons.find({ author: draft.author, id: packet.id, variant: draft.variant })
  if (known) {
    if (known.packet_digest !== draft.packetDigest) return refused(idConflict)
    // Not in the lesson's history, which a resend leaves as it was.
    await noteMessage(delivery, 'repeated', { delta_id: known.delta_id })
    return { lesson: known }
  }

  const overQuota = await checkQuota(delivery)
  if (overQuota) return refused(overQuota)

  const settled = await standingWithoutTrial(delivery, draft, flagged)
  if (settled) return { lesson: await tx.lessons.add(draft, settled, cause) }

  const slotMs = await nextTrialSlot(delivery)
  const lesson = await tx.lessons.add(draft, awaitingTrial(slotMs, cause.atMs), cause)
  await queueTrial(delivery, lesson, slotMs)
  return { lesson }
}

const idConflict: Refusal = {
  code: 'id_conflict',
  detail: 'you have sent another packet under this id; choose a new one',
}

async function standingWithoutTrial(
  { tx, settings }: Change,
  { packet, contentDigest }: NewLesson,
  flagged: Refusal | undefined,
): Promise<Standing | undefined> {
  if (flagged) return { status: 'rejected', reason: reasonFor(flagged) }
  const barred = await barredStanding(tx, contentDigest)
  if (barred) return barred
  const neverUsed = whyNeverUsed(packet)
  if (neverUsed) return isolatedBecause(neverUsed)
  if (settings.evaluator) return undefined
  return isolatedBecause(
    "this peer had no evaluator when it came; the operator's approval or a trial releases it",
  )
}

async function checkQuota({ tx, settings, cause }: Change): Promise<Refusal | undefined> {
  const { isolatedLessonsPerSender, storedBytesPerSender } = settings.limits
  const tallies = await tx.lessons.tallies(cause.actor)
  if ((tallies.find(({ status }) => status === 'isolated')?.lessons ?? 0) >= isolatedLessonsPerSender) {
    return {
      code: 'quota_exceeded',
      detail: `${isolatedLessonsPerSender} of your lessons are waiting here already`,
    }
  }
  if (tallies.reduce((bytes, tally) => bytes + tally.size_bytes, 0) >= storedBytesPerSender) {
    return { code: 'quota_exceeded', detail: `your lessons fill ${storedBytesPerSender} bytes here already` }
  }
  return undefined
}
