import type { Journey, NewLesson, Standing } from '@a2a/absorption-store'
import { type ExperiencePacket, type Refusal, reasonFor, type Screening } from '@a2a/core'
import { draftLesson } from '../lessons/identity.ts'
import { barredStanding, checkPolicy, whyNeverUsed } from '../lessons/policy.ts'
import { activeOn, heldByScreen, isolatedBecause } from '../lessons/result.ts'
import { asOfNow, type Lesson } from '../lessons/staleness.ts'
import { addLesson, overtakenStanding } from '../lessons/standing.ts'
import { hopsLeft, readEnvelope } from '../network/envelope.ts'
import { retracted } from '../network/retraction.ts'
import { actors, type Change } from '../parts.ts'
import { awaitingTrial, nextTrialSlot, queueTrial } from '../trials/schedule.ts'
import type { Arrival } from './pipeline.ts'
import { checkQuota } from './quota.ts'
import type { Sender } from './sender.ts'
import { noteMessage } from './traffic.ts'

export type Offered = Omit<Arrival, 'message'> & { packet: ExperiencePacket; flagged: Screening | undefined }
export type Admission = { lesson: Lesson; refusal?: undefined } | { lesson?: undefined; refusal: Refusal }

const idConflict: Refusal = {
  code: 'id_conflict',
  detail: 'its author has used this id for another packet; choose a new one',
}

/**
 * Stores a packet as a lesson, with its trial if one is due. A packet that is known already gets its current result.
 * One that the screen `flagged` is held for review if doubtful, and else kept as rejected.
 */
export async function admit(delivery: Change, offered: Offered): Promise<Admission> {
  const { lesson, refusal } = await store(delivery, offered)
  // The screen comes first in the order of checks, so its verdict stands in for any later one.
  if (offered.flagged && (refusal || lesson.status === 'expired')) return { refusal: offered.flagged }
  return refusal ? { refusal } : { lesson }
}

async function store(delivery: Change, offered: Offered): Promise<Admission> {
  const { tx, settings, nowMs } = delivery
  const { packet, sender, context } = offered
  const unfit = checkPolicy(packet, settings)
  if (unfit) return { refusal: unfit }
  const authorship = readEnvelope(delivery, packet, sender, context)
  if (authorship.refusal) return authorship

  const draft = draftLesson(packet, sender.name, 'received', nowMs, authorship.author)
  const known = await tx.lessons.find({ author: draft.author, id: packet.id, variant: draft.variant })
  // A lesson of our own that comes back differs by what we redacted, and is not ours to store again.
  if (draft.author === actors.local)
    return known ? { lesson: asOfNow(delivery, known) } : { refusal: idConflict }
  if (known && known.packet_digest !== draft.packetDigest) return { refusal: idConflict }
  const overQuota = known ? undefined : await checkQuota(delivery)
  if (overQuota) return { refusal: overQuota }

  const lesson = known ? asOfNow(delivery, known) : await addNew(delivery, draft, offered)
  // Not in the lesson's history, which a resend leaves as it was.
  if (known) await noteMessage(delivery, 'repeated', { delta_id: known.delta_id })
  if (sender.peer) await noteRoute(delivery, { lesson, sender, journey: authorship.journey, isNew: !known })
  return { lesson }
}

async function addNew(delivery: Change, draft: NewLesson, offered: Offered): Promise<Lesson> {
  const settled = await standingWithoutTrial(delivery, draft, offered)
  if (settled) return addLesson(delivery, draft, settled)

  const slotMs = await nextTrialSlot(delivery)
  const lesson = await addLesson(delivery, draft, awaitingTrial(slotMs, delivery.nowMs))
  if (lesson.status === 'isolated') await queueTrial(delivery, lesson, slotMs)
  return lesson
}

async function standingWithoutTrial(
  delivery: Change,
  draft: NewLesson,
  { sender, flagged }: Offered,
): Promise<Standing | undefined> {
  const { read, settings } = delivery
  if (flagged && !flagged.isDoubtful) return { status: 'rejected', reason: reasonFor(flagged) }
  if (sender.peer && (await read.retractions.get(draft.author, draft.packet.id))) return retracted
  const settled =
    (await barredStanding(read, draft.contentDigest)) ?? (await overtakenStanding(delivery, draft))
  if (settled) return settled
  if (flagged) return heldByScreen(flagged)
  const neverUsed = whyNeverUsed(draft.packet)
  if (neverUsed) return isolatedBecause(neverUsed)

  if (sender.peer?.trust === 'absorb') {
    return activeOn('trust', draft.deltaId, {
      note: "taken untested, since the operator trusts its sender's lessons",
    })
  }
  if (settings.evaluator) return undefined
  return isolatedBecause(
    "this peer had no evaluator when it came; the operator's approval or a trial releases it",
  )
}

type Passage = { lesson: Lesson; sender: Sender; journey: Journey; isNew: boolean }

/** Remembers who sent a lesson, so that they hear what becomes of it, and by how short a way. */
async function noteRoute(
  { tx, cause }: Change,
  { lesson: { delta_id }, sender, journey, isNew }: Passage,
): Promise<void> {
  const before = isNew ? undefined : await tx.routes.get(delta_id, sender.name)
  if (before === undefined || hopsLeft(journey) > hopsLeft(before)) {
    await tx.routes.put({ delta_id, peer: sender.name, ...journey })
    if (!isNew)
      await tx.events.append({
        ...cause,
        kind: 'route_added',
        deltaId: delta_id,
        detail: { hops: journey.hops },
      })
  }
  if (sender.isPulled) await tx.outbox.add({ peer: sender.name, kind: 'result', subject: delta_id })
}
