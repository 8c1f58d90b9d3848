import type { Share } from '@a2a/absorption-store'
import { type AbsorptionResult, abbreviate, type JsonObject } from '@a2a/core'
import { type PeerResult, readPeerResult, type WireReasonCode } from '../../context/reason-code.ts'
import { recordMessage } from '../../context/record-message.ts'
import type { WriteContext } from '../../context/services.ts'
import { erasedByAuthor } from '../../model/lessons/result.ts'
import { authorFor } from '../../model/peers/authors.ts'
import { isRetryable } from '../../model/peers/held-items.ts'

/** Reasons that are about an offer, and say nothing of a lesson that it held. */
const aboutAnOffer = new Set<WireReasonCode | undefined>([
  'negotiation_limit',
  'negotiation_unsupported',
  'immutable_constraint',
  'not_agreed',
])

/** Whether the peer has had its say on the lesson by itself, so that sending it again would change nothing. */
export const isAnswered = ({ verdict, sent }: Share): boolean =>
  verdict !== undefined && !verdict.is_waiting && !sent?.is_nested

/** Whether the peer took the lesson by itself, so that sending it again tells it nothing new. */
export const wasTaken = (share: Share): boolean => isAnswered(share) && share.verdict?.status !== 'rejected'

/** A pushed result counts only from a peer that the packet went to. It says whether this one did. */
export async function receivePushedResult(
  write: WriteContext,
  result: AbsorptionResult,
  { author, revision }: JsonObject = {},
): Promise<boolean> {
  const { read, audit } = write
  const id = result.packet_ref
  if (id.includes('\0')) return false
  const verdict = readPeerResult(result)
  const named =
    typeof author === 'string' &&
    /^[\w-]{43}$/.test(author) &&
    (await read.lessons.find({ author: authorFor(write, author), id, variant: '' }))

  for (const lesson of named ? [named] : await read.lessons.withPacketId(id, 100)) {
    const share = await read.shares.get(lesson.delta_id, audit.actor)
    if (share?.state !== 'offered') continue
    const known = share.verdict?.revision ?? 0
    const given = typeof revision === 'number' && Number.isSafeInteger(revision) ? revision : known
    // A refusal for now has no revision, and precedes any result that has one.
    if (given >= known && !(known > 0 && isRetryable(verdict)))
      await recordVerdict(write, share, verdict, given)
    return true
  }
  return false
}

/** The reply to a push carries no revision, so it yields to any result that was pushed while it was on its way. */
export async function recordReply(write: WriteContext, sent: Share, verdict: PeerResult): Promise<void> {
  const share = await write.read.shares.get(sent.delta_id, sent.peer)
  const revision = sent.verdict?.revision ?? 0
  if (share && (share.verdict?.revision ?? 0) === revision)
    await recordVerdict(write, share, verdict, revision)
}

/** A peer's words may quote the lesson, so those about an erased one are not kept. */
export async function verdictTextOf(
  { read }: WriteContext,
  deltaId: string,
  result: AbsorptionResult,
): Promise<string> {
  const said = abbreviate(result.reason ?? result.effect_summary?.note ?? '', 500)
  return said !== erasedByAuthor.reason && (await read.lessons.get(deltaId))?.erased_at ? '' : said
}

/** Each peer has one row, so it counts once however often it confirms. */
async function recordVerdict(
  write: WriteContext,
  share: Share,
  { result, code }: PeerResult,
  revision: number,
): Promise<void> {
  const [status, said] = [result.status, await verdictTextOf(write, share.delta_id, result)]
  if (share.sent?.is_nested === false && aboutAnOffer.has(code)) return
  const unchanged =
    share.verdict?.status === status && share.verdict.said === said ? share.verdict : undefined
  const at = unchanged?.at ?? new Date(write.nowMs).toISOString()
  const waiting = isRetryable({ code }) && !share.sent?.is_nested && { is_waiting: true }
  const conflict = code === 'id_conflict' && { is_id_conflict: true }
  await write.tx.shares.put({ ...share, verdict: { status, said, at, revision, ...waiting, ...conflict } })
  if (unchanged) return
  const event = { kind: 'verdict', detail: { status, said }, deltaId: share.delta_id }
  // We asked for the first verdict on each lesson, so only later ones count against the peer's rate of events.
  if (share.verdict === undefined) await write.tx.events.append({ ...write.audit, ...event })
  else await recordMessage(write, event)
}
