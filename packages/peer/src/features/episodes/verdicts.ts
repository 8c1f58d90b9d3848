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
import { countEpisodes, randomisedEvidence, withCoins } from './evidence.ts'
import { certainVerdict } from './open-coins.ts'

export const maxProbationEpisodes = 200

/** Acts on what the episodes so far prove, of one lesson and of its sender. Call it whenever that lesson's counts change. */
export async function applyVerdicts(asked: LocalWriteContext, deltaId: string): Promise<void> {
  // The decision is this peer's own, whoever's episode tipped it.
  const write = { ...asked, audit: { actor: actors.gate, atMs: asked.nowMs } }
  const lesson = await findLesson(write, deltaId)
  // What the operator wrote, approved or had tried stays the operator's to decide, and `stats` shows its evidence.
  if (isOnProbation(lesson) || lesson.evidence === 'trust') await judgeLesson(write, lesson)
  await judgeSender(write, lesson.sender)
}

/** A trusted hub only passes on the probations of other senders, and judges them itself from the pooled counts. */
async function isJudgedAtHub(write: LocalWriteContext, sender: string): Promise<boolean> {
  const peer = await write.read.peers.get(sender)
  return isBelieved(peer) && peer.trust_recorded === undefined && poolsAt(write, sender)
}

async function judgeLesson(write: LocalWriteContext, lesson: Lesson): Promise<unknown> {
  const counts = await write.read.outcomes.ofLesson(lesson.delta_id)
  const episodes = countEpisodes(withCoins(counts))
  // The interval takes far longer to work out than the verdict, and is needed only with one.
  const proven = await certainVerdict(write, withCoins(counts), (open) => open.delta_id === lesson.delta_id)
  // If each laptop could activate it too, a team would get as many chances at a false gain as it has machines.
  const isLeftToHub =
    proven === 'gain' && isOnProbation(lesson) && (await isJudgedAtHub(write, lesson.sender))
  const evidence = proven && !isLeftToHub && randomisedEvidence(counts)
  if (!evidence) {
    const isOver = isOnProbation(lesson) && episodes >= maxProbationEpisodes
    return (
      isOver && setStatus(write, lesson, probationEnded(`${episodes} episodes proved neither gain nor harm`))
    )
  }

  const { served, withheld, verdict, effect } = evidence
  const change = `${verdict === 'gain' ? 'raised' : 'lowered'} the mean score by at least ${Math.abs(verdict === 'gain' ? effect.low : effect.high)}`
  const note = `in ${episodes} episodes where a coin decided, serving it ${change}`
  const summary = { note, metrics: { served, withheld, effect_low: effect.low, effect_high: effect.high } }
  if (verdict === 'gain') {
    const barred = await statusIfBarred(write.read, lesson.content_digest)
    return setStatus(write, lesson, barred ?? activeState('field', lesson.delta_id, summary))
  }
  if (lesson.status === 'active') return rollBackForHarm(write, lesson, note)
  await warnRecipients(write, lesson, false)
  return setStatus(
    write,
    lesson,
    { ...inactiveState('rejected', 'trial_failed', note), effect: summary },
    { bar: true },
  )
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
