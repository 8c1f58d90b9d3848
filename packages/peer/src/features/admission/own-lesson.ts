import type { HopBudget, NewLesson } from '@a2a/absorption-store'
import { actors } from '../../context/actors.ts'
import type { WriteContext } from '../../context/services.ts'
import { recordedByModel } from '../../model/lessons/identity.ts'
import type { Lesson } from '../../model/lessons/lesson.ts'
import { isolatedBecause } from '../../model/lessons/result.ts'
import { retractionOf } from '../../model/lessons/retraction-statement.ts'
import { addLesson } from '../../model/lessons/status.ts'

const recovered = isolatedBecause(
  "it was lost in a restore, and a peer has sent it back; the operator's approval releases it",
)

/**
 * After a restore, a peer sends back the lessons that it has from us. Each is stored if it was lost, and noted as
 * shared with that peer, so that we can still retract and erase it.
 */
export async function recoverOwnLesson(
  write: WriteContext,
  { draft, known }: { draft: NewLesson; known: Lesson | undefined },
  { peer, hop_limit }: { peer: string } & Pick<HopBudget, 'hop_limit'>,
): Promise<Lesson> {
  const { shares, outbox } = write.tx
  const origin = draft.packet.provenance?.source_ref === recordedByModel ? 'recorded' : 'learned'
  const lesson = known ?? (await addLesson(write, { ...draft, sender: actors.local, origin }, recovered))
  const { delta_id } = lesson
  if ((await shares.get(delta_id, peer))?.state === 'offered') return lesson

  const hopBudget = { hops: 1, hop_limit, chosen_hop_limit: hop_limit, sent: { hop_limit, is_nested: false } }
  await shares.put({ delta_id, peer, state: 'offered', is_explicit: true, ...hopBudget })
  const statement = await retractionOf(write, lesson)
  if (statement) await outbox.add({ peer, kind: 'retraction', subject: delta_id, body: { statement } })
  return lesson
}
