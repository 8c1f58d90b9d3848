import type { NewLesson, Standing } from '@a2a/absorption-store'
import { type ExperiencePacket, type Refusal, reasonFor, type Screening } from '@a2a/core'
import { draftLesson } from '../lessons/identity.ts'
import { barredStanding, checkPolicy, whyNeverUsed } from '../lessons/policy.ts'
import { heldByScreen, isolatedBecause } from '../lessons/result.ts'
import { asOfNow, type Lesson } from '../lessons/staleness.ts'
import { addLesson, overtakenStanding, setStanding } from '../lessons/standing.ts'
import type { Change } from '../parts.ts'
import { awaitingTrial, nextTrialSlot, queueTrial } from '../trials/schedule.ts'
import { noteMessage } from './traffic.ts'

export type Admission = { lesson: Lesson; refusal?: undefined } | { lesson?: undefined; refusal: Refusal }

/**
 * Stores a packet as a lesson, with its trial if one is due. A packet that is known already changes nothing.
 * One that the screen `flagged` is held for review if doubtful, and else kept as rejected for the operator to see.
 */
export async function admit(
  delivery: Change,
  packet: ExperiencePacket,
  flagged: Screening | undefined,
): Promise<Admission> {
  const { tx, settings, cause } = delivery
  const refused = (refusal: Refusal): Admission => ({ refusal: flagged ?? refusal })
  // The screen comes first in the order of checks, so what it held is not answered as merely stale.
  const answered = (lesson: Lesson): Admission =>
    flagged && lesson.status === 'expired' ? { refusal: flagged } : { lesson }

  const unfit = checkPolicy(packet, settings)
  if (unfit) return refused(unfit)

  const draft = draftLesson(packet, cause.actor, 'received', cause.atMs)
  const known = await tx.lessons.find({ author: draft.author, id: packet.id, variant: draft.variant })
  if (known) {
    if (known.packet_digest !== draft.packetDigest) return refused(idConflict)
    // Not in the lesson's history, which a resend leaves as it was.
    await noteMessage(delivery, 'repeated', { delta_id: known.delta_id })
    return answered(asOfNow(delivery, known))
  }

  const overQuota = await checkQuota(delivery)
  if (overQuota) return refused(overQuota)

  const settled = await standingWithoutTrial(delivery, draft, flagged)
  if (settled) return answered(await addLesson(delivery, draft, settled))

  const slotMs = await nextTrialSlot(delivery)
  const lesson = await addLesson(delivery, draft, awaitingTrial(slotMs, cause.atMs))
  if (lesson.status === 'isolated') await queueTrial(delivery, lesson, slotMs)
  return { lesson }
}

const idConflict: Refusal = {
  code: 'id_conflict',
  detail: 'you have sent another packet under this id; choose a new one',
}

async function standingWithoutTrial(
  delivery: Change,
  draft: NewLesson,
  flagged: Screening | undefined,
): Promise<Standing | undefined> {
  if (flagged && !flagged.isDoubtful) return { status: 'rejected', reason: reasonFor(flagged) }
  const settled =
    (await barredStanding(delivery.read, draft.contentDigest)) ?? (await overtakenStanding(delivery, draft))
  if (settled) return settled
  if (flagged) return heldByScreen(flagged)
  const neverUsed = whyNeverUsed(draft.packet)
  if (neverUsed) return isolatedBecause(neverUsed)
  if (delivery.settings.evaluator) return undefined
  return isolatedBecause(
    "this peer had no evaluator when it came; the operator's approval or a trial releases it",
  )
}

async function checkQuota(delivery: Change): Promise<Refusal | undefined> {
  const { tx, settings, cause } = delivery
  const { isolatedLessonsPerSender, storedBytesPerSender } = settings.limits
  const tallies = await tx.lessons.tallies(cause.actor)
  const waiting = tallies.find(({ status }) => status === 'isolated')?.lessons ?? 0
  if (
    waiting >= isolatedLessonsPerSender &&
    waiting - (await dropOverdue(delivery)) >= isolatedLessonsPerSender
  ) {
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

/** Lessons whose time to wait has run out give up their places. It says how many did. */
async function dropOverdue(delivery: Change): Promise<number> {
  const { read, cause, nowMs } = delivery
  const overdue = await read.lessons.list(
    { status: 'isolated', sender: cause.actor, overdueAtMs: nowMs },
    100,
  )
  for (const lesson of overdue)
    await setStanding(delivery, lesson, { status: 'expired', reason: 'expired: its time to wait ran out' })
  return overdue.length
}
