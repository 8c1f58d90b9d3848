import type { HopBudget } from '@a2a/absorption-store'
import type { WriteContext } from '../../context/services.ts'
import { firstEnvelopeOf, signerOfEnvelope } from '../../model/lessons/author-keys.ts'
import { hopsLeft } from '../../model/lessons/envelope.ts'
import type { Lesson } from '../../model/lessons/lesson.ts'
import { retractionOf } from '../../model/lessons/retraction-statement.ts'
import type { Sender } from '../../model/peers/sender.ts'

type Passage = {
  lesson: Lesson
  sender: Sender
  hopBudget: HopBudget
  isNew: boolean
  isOnProbationThere: boolean
}

/** Remembers who sent a lesson, so that they hear what becomes of it, and by how short a way. */
export async function recordRoute(
  { tx, audit }: WriteContext,
  { lesson: { delta_id }, sender, hopBudget, isNew, isOnProbationThere }: Passage,
): Promise<void> {
  const before = isNew ? undefined : await tx.routes.get(delta_id, sender.name)
  const is_on_probation = isOnProbationThere || undefined
  if (before === undefined || hopsLeft(hopBudget) > hopsLeft(before)) {
    await tx.routes.put({ delta_id, peer: sender.name, ...hopBudget, is_on_probation })
    if (!isNew)
      await tx.events.append({
        ...audit,
        kind: 'route_added',
        deltaId: delta_id,
        detail: { hops: hopBudget.hops },
      })
  } else if (before.is_on_probation !== is_on_probation) await tx.routes.put({ ...before, is_on_probation })
  if (sender.isPulled) await tx.outbox.add({ peer: sender.name, kind: 'result', subject: delta_id })
}

/**
 * An envelope under its author's next key replaces the earlier ones, and goes wherever they went. That is how holders
 * that are not the author's peers learn of a rotation.
 */
export async function renewEnvelope(
  write: WriteContext,
  lesson: Lesson,
  hopBudget: HopBudget,
): Promise<void> {
  const { tx } = write
  const before = signerOfEnvelope(await firstEnvelopeOf(write, lesson))
  const isNewer = before && signerOfEnvelope(hopBudget.envelope)?.text.startsWith(`${before.text}.`)
  // A newer envelope would make a retraction look as if a retired key had signed it.
  if (!isNewer || (await retractionOf(write, lesson))) return

  const renewed = <Link extends HopBudget>(link: Link): Link => ({
    ...link,
    envelope: hopBudget.envelope,
    hop_limit: Math.min(link.hop_limit, hopBudget.hop_limit),
  })
  const subject = lesson.delta_id
  for (const route of await tx.routes.ofLesson(subject))
    if (route.envelope) await tx.routes.put(renewed(route))
  for (const share of await tx.shares.ofLesson(subject)) {
    if (share.envelope === undefined) continue
    await tx.shares.put(renewed(share))
    const isDue = share.state === 'offered' && !share.sent?.is_nested
    if (isDue && (await tx.peers.get(share.peer))?.is_removed === false)
      await tx.outbox.add({ peer: share.peer, kind: 'share', subject })
  }
}
