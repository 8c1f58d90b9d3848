import type { HopBudget, LessonState, NewLesson, Trust } from '@a2a/absorption-store'
import type { ExperiencePacket, Refusal, ScreenRefusal } from '@a2a/core'
import { checkConstraints } from '@a2a/negotiation'
import { actors } from '../../context/actors.ts'
import { recordMessage } from '../../context/record-message.ts'
import type { WriteContext } from '../../context/services.ts'
import { awaitingTrial, nextTrialSlot, queueTrial } from '../../model/commitments/trial-schedule.ts'
import { firstEnvelopeOf, isKeyRetired, updateAuthorKeys } from '../../model/lessons/author-keys.ts'
import { extendConditionalLesson } from '../../model/lessons/condition.ts'
import { readEnvelope } from '../../model/lessons/envelope.ts'
import { draftLesson, type PreparedPacket, preparePacket } from '../../model/lessons/identity.ts'
import { type Lesson, withExpiryApplied } from '../../model/lessons/lesson.ts'
import { findLesson } from '../../model/lessons/lookup.ts'
import { checkPolicy, statusIfBarred, whyNeverUsed } from '../../model/lessons/policy.ts'
import {
  erasedByAuthor,
  heldByScreen,
  isolatedBecause,
  rejectedByScreen,
  retracted,
  takenOnTrust,
} from '../../model/lessons/result.ts'
import {
  type Retraction,
  readRetraction,
  storedRetraction,
} from '../../model/lessons/retraction-statement.ts'
import { addLesson, setStatus, statusIfSuperseded } from '../../model/lessons/status.ts'
import { stateOnTrust, trustIn } from '../../model/lessons/trust.ts'
import { constraintsFor, spendRate } from '../../model/peers/constraints.ts'
import type { Delivery } from '../../model/peers/sender.ts'
import { wasRestored } from '../../model/peers/start-resend.ts'
import { recordRoute, renewEnvelope } from './note-route.ts'
import { recoverOwnLesson } from './own-lesson.ts'
import { checkQuota } from './quota.ts'

export type OfferedPacket = Delivery & {
  packet: ExperiencePacket
  flagged: ScreenRefusal | undefined
  /** A packet that came inside an offer has not been prepared. */
  prepared?: PreparedPacket
  /** A conditional packet is in use until this time, when its agreement ends. */
  conditionalUntilMs?: number
}
export type Admission = { lesson: Lesson; refusal?: undefined } | { lesson?: undefined; refusal: Refusal }

/** The way of a conditional packet, which leaves no hop for passing it on. */
const noFurther: HopBudget = { hops: 1, hop_limit: 1 }

const idConflict: Refusal = {
  code: 'id_conflict',
  detail: 'its author has used this id for another packet; choose a new one',
}

const retiredKey: Refusal = {
  code: 'invalid_envelope',
  detail: 'the key that signed it has been retired; its author has to share it again',
}

/**
 * Stores a packet as a lesson, with its trial if one is due. A packet that is known already gets its current result.
 * One that the screen `flagged` is held for review if doubtful, and else kept as rejected.
 */
export async function admitPacket(write: WriteContext, offered: OfferedPacket): Promise<Admission> {
  const { lesson, refusal } = await store(write, offered)
  // The screen comes first in the order of checks, so its verdict stands in for any later one.
  if (offered.flagged && (refusal || lesson.status === 'expired')) return { refusal: offered.flagged }
  return refusal ? { refusal } : { lesson }
}

async function store(write: WriteContext, offered: OfferedPacket): Promise<Admission> {
  const { tx, settings, nowMs } = write
  const { packet, sender, prepared = preparePacket(packet), conditionalUntilMs } = offered
  const unfit = checkPolicy(packet, settings)
  if (unfit) return { refusal: unfit }
  const authorship = readEnvelope(write, prepared.packetDigest, offered)
  if (authorship.refusal) return authorship

  const draft = draftLesson(packet, sender.name, 'received', nowMs, { author: authorship.author, prepared })
  draft.conditionalUntilMs = conditionalUntilMs
  const key = { author: draft.author, id: packet.id, variant: draft.variant }
  const hasPrecedent = await tx.lessons.hasPrecedent(key, draft.contentDigest)
  const known = hasPrecedent ? await tx.lessons.find(key) : undefined
  const { signer } = authorship
  // A lesson of our own that comes back differs by what we redacted.
  if (draft.author === actors.local) {
    const mayBeLost = signer && (await wasRestored(write)) && !(await isKeyRetired(write, signer))
    if (!mayBeLost) return known ? { lesson: withExpiryApplied(write, known) } : { refusal: idConflict }
    const holder = { peer: sender.name, hop_limit: authorship.hopBudget.hop_limit }
    return { lesson: withExpiryApplied(write, await recoverOwnLesson(write, { draft, known }, holder)) }
  }
  if (known && known.packet_digest !== draft.packetDigest) return { refusal: idConflict }
  if (signer && (await isKeyRetired(write, signer, await envelopeAtStake(write, draft)))) {
    if (known === undefined) return { refusal: retiredKey }
    // A relay may still hold an envelope from before the rotation.
    return { lesson: withExpiryApplied(write, known) }
  }

  // A conditional lesson that comes again asks for a longer stay, so it is held to the constraints again.
  const isResend = known !== undefined && known.conditional_until === undefined
  const refusal = isResend ? undefined : await checkEntry(write, offered, known === undefined)
  if (refusal) return { refusal }

  if (signer) await updateAuthorKeys(write, signer)
  const lesson = !known
    ? await enterGate(write, draft, offered, { hasPrecedent })
    : isResend
      ? await takeAgain(write, withExpiryApplied(write, known), offered)
      : await renew(write, known, draft, offered)

  if (isResend || lesson.status === 'expired') await recordAnswer(write, lesson, isResend)
  const hopBudget = conditionalUntilMs === undefined ? authorship.hopBudget : noFurther
  if (known && hopBudget.envelope) await renewEnvelope(write, lesson, hopBudget)
  const isOnProbationThere = offered.context?.probation === true
  if (sender.peer) await recordRoute(write, { lesson, sender, hopBudget, isNew: !known, isOnProbationThere })
  return { lesson }
}

/** The envelope of the lesson that this one would replace. */
async function envelopeAtStake(write: WriteContext, { author, supersedes: id }: NewLesson) {
  const earlier = id === undefined ? undefined : await write.read.lessons.find({ author, id, variant: '' })
  return earlier && firstEnvelopeOf(write, earlier)
}

/** Records an answer that changes no status. It stays out of the lesson's history. */
function recordAnswer(
  write: WriteContext,
  { delta_id, status, packet_digest }: Lesson,
  isResend: boolean,
): Promise<void> {
  const outcome = status === 'active' || status === 'isolated' ? 'allow' : 'deny'
  const decision = { outcome, reason: isResend ? 'repeated' : status, subject: packet_digest }
  return recordMessage(write, { kind: isResend ? 'repeated' : 'refused', detail: { delta_id }, decision })
}

/** The rate comes last, so that only a packet that enters is counted. */
async function checkEntry(
  write: WriteContext,
  offered: OfferedPacket,
  isNew: boolean,
): Promise<Refusal | undefined> {
  const constraints = await constraintsFor(write, offered.sender)
  const refusal =
    checkConstraints(offered.packet, constraints) ?? (isNew ? await checkQuota(write) : undefined)
  // A conditional packet enters at a time of our choosing, and its sender cannot try again later.
  return refusal ?? (offered.conditionalUntilMs === undefined ? spendRate(write, constraints) : undefined)
}

const trustInOffer = ({ packet, sender, context }: OfferedPacket): Trust =>
  trustIn(packet, sender.peer, { isOnProbationThere: context?.probation === true })

/** A packet that comes again changes nothing, except that the verdict of its own sender, if trusted, ends its probation here. */
async function takeAgain(write: WriteContext, known: Lesson, offered: OfferedPacket): Promise<Lesson> {
  const wasTried = known.reason_code === 'probation' || known.reason_code === 'probation_ended'
  if (!wasTried || known.sender !== offered.sender.name || trustInOffer(offered) !== 'absorb') return known
  const isBarred = (await statusIfBarred(write.read, known.content_digest)) !== undefined
  return isBarred ? known : setStatus(write, known, takenOnTrust(known.delta_id))
}

async function renew(
  write: WriteContext,
  known: Lesson,
  draft: NewLesson,
  offered: OfferedPacket,
): Promise<Lesson> {
  await extendConditionalLesson(write, known, offered.conditionalUntilMs)
  if (known.reason_code !== 'agreement_ended') return findLesson(write, known.delta_id)
  return enterGate(write, { ...draft, deltaId: known.delta_id }, offered, {
    hasPrecedent: true,
    earlier: known,
  })
}

/** `earlier` is the same lesson, if it has been through the gate before. */
async function enterGate(
  write: WriteContext,
  draft: NewLesson,
  offered: OfferedPacket,
  { hasPrecedent, earlier }: { hasPrecedent: boolean; earlier?: Lesson },
): Promise<Lesson> {
  const place = (state: LessonState) =>
    earlier ? setStatus(write, earlier, state) : addLesson(write, draft, state)
  const subject = { author: draft.author, id: draft.packet.id }
  const retraction = readRetraction(
    offered.sender.peer && (await storedRetraction(write, subject, offered.context?.envelope)),
  )
  if (retraction?.erases && !earlier) return addLesson(write, { ...draft, isErased: true }, erasedByAuthor)

  const settled = await statusWithoutTrial(write, draft, offered, { hasPrecedent, retraction })
  if (settled) return place(settled)

  const slotMs = await nextTrialSlot(write)
  const lesson = await place(awaitingTrial(slotMs, write.nowMs))
  if (lesson.status === 'isolated') await queueTrial(write, lesson, slotMs)
  return lesson
}

async function statusWithoutTrial(
  write: WriteContext,
  draft: NewLesson,
  offered: OfferedPacket,
  { hasPrecedent, retraction }: { hasPrecedent: boolean; retraction: Retraction | undefined },
): Promise<LessonState | undefined> {
  const { read, settings } = write
  const { flagged } = offered
  if (flagged && !flagged.isDoubtful) return rejectedByScreen(flagged)
  if (retraction) return retracted
  const settled =
    hasPrecedent &&
    ((await statusIfBarred(read, draft.contentDigest)) ?? (await statusIfSuperseded(write, draft)))
  if (settled) return settled
  if (flagged) return heldByScreen(flagged)
  const neverUsed = whyNeverUsed(draft.packet)
  if (neverUsed) return isolatedBecause(neverUsed)

  const trusted = stateOnTrust(trustInOffer(offered), draft.deltaId)
  if (trusted) return trusted
  if (settings.evaluator) return undefined
  return isolatedBecause(
    "this peer had no evaluator when it came; the operator's approval or a trial releases it",
  )
}
