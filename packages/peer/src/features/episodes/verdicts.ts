import type { EffectSummary } from '@a2a/absorption-store'
import type { FieldCount, FieldVerdict } from '@a2a/gate'
import { actors } from '../../context/actors.ts'
import type { LocalWriteContext } from '../../context/services.ts'
import { isOnProbation, type Lesson } from '../../model/lessons/lesson.ts'
import { findLesson } from '../../model/lessons/lookup.ts'
import { warnRecipients } from '../../model/lessons/notify-peers.ts'
import { statusIfBarred } from '../../model/lessons/policy.ts'
import { activeState, inactiveState, probationEnded } from '../../model/lessons/result.ts'
import { rollBackForHarm, setStatus } from '../../model/lessons/status.ts'
import { endProbationOf } from '../../model/lessons/trust.ts'
import { isBelieved, poolsAt } from '../../model/peers/pooling.ts'
import { countEpisodes, evidenceFrom, withCoins } from './evidence.ts'
import { certainVerdict } from './open-coins.ts'

const maxProbationEpisodes = 200

/** Acts on what the episodes so far prove, of one lesson and of its sender. Call it whenever that lesson's counts change. */
export async function applyVerdicts(asked: LocalWriteContext, deltaId: string): Promise<void> {
  // The decision is this peer's own, whoever's episode tipped it.
  const write = { ...asked, audit: { actor: actors.gate, atMs: asked.nowMs } }
  const lesson = await findLesson(write, deltaId)
  // What the operator wrote, approved or had tried stays the operator's to decide, and `stats` shows its evidence.
  if (isOnProbation(lesson) || lesson.evidence === 'trust') await judgeLesson(write, lesson)
  await judgeSender(write, lesson.sender)
}

/**
 * A trusted hub only passes on the probations of other senders, and judges them itself from the pooled counts. If each
 * laptop could find a gain too, a team would get as many chances at a false one as it has machines.
 */
async function isJudgedAtHub(write: LocalWriteContext, sender: string): Promise<boolean> {
  const peer = await write.read.peers.get(sender)
  return isBelieved(peer) && peer?.trust_recorded === undefined && poolsAt(write, sender)
}

async function judgeLesson(write: LocalWriteContext, lesson: Lesson): Promise<void> {
  const counts = withCoins(await write.read.outcomes.ofLesson(lesson.delta_id))
  const verdict = await certainVerdict(write, counts, (open) => open.delta_id === lesson.delta_id)
  const episodes = countEpisodes(counts)

  if (verdict === 'harm') {
    const effect = summaryOf(counts, verdict)
    if (lesson.status === 'active') return void (await rollBackForHarm(write, lesson, effect.note))
    await warnRecipients(write, lesson, false)
    await setStatus(
      write,
      lesson,
      { ...inactiveState('rejected', 'trial_failed', effect.note), effect },
      { bar: true },
    )
  } else if (verdict === 'gain' && !(isOnProbation(lesson) && (await isJudgedAtHub(write, lesson.sender)))) {
    const barred = await statusIfBarred(write.read, lesson.content_digest)
    await setStatus(
      write,
      lesson,
      barred ?? activeState('field', lesson.delta_id, summaryOf(counts, verdict)),
    )
  } else if (isOnProbation(lesson) && episodes >= maxProbationEpisodes) {
    await setStatus(write, lesson, probationEnded(`${episodes} episodes proved neither gain nor harm`))
  }
}

function summaryOf(counts: FieldCount[], verdict: FieldVerdict): EffectSummary {
  const { served, withheld, effect } = evidenceFrom(counts)
  const [change, least] = verdict === 'gain' ? ['raised', effect.low] : ['lowered', -effect.high]
  return {
    note: `in ${served + withheld} episodes where a coin decided, serving it ${change} the mean score by at least ${least}`,
    metrics: { served, withheld, effect_low: effect.low, effect_high: effect.high },
  }
}

/** Most lessons recur too seldom for a verdict of their own. A gain over all of a sender's activates none, since any one may be bad. */
async function judgeSender(write: LocalWriteContext, name: string): Promise<void> {
  const { tx, audit, nowMs } = write
  const peer = await tx.peers.get(name)
  if (peer === undefined || peer.field_verdict?.verdict === 'harm') return
  if (await isJudgedAtHub(write, name)) return
  const verdict = await certainVerdict(
    write,
    withCoins(await tx.outcomes.ofSender(name, peer.field_restarted_at_ms ?? 0)),
    async ({ coin, delta_id }) =>
      coin?.kind === 'probation' && (await tx.lessons.get(delta_id))?.sender === name,
  )
  if (verdict === undefined || verdict === peer.field_verdict?.verdict) return

  const event = { ...audit, kind: `peer_field_${verdict}`, concerns: name }
  await tx.peers.put({ ...peer, field_verdict: { verdict, at_ms: nowMs } }, event)
  if (verdict === 'harm')
    await endProbationOf(write, name, "its sender's lessons together were proven to do harm")
}
