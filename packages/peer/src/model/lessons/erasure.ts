import type { LessonState } from '@a2a/absorption-store'
import type { WriteContext } from '../../context/services.ts'
import type { Lesson } from './lesson.ts'
import { setStatus } from './status.ts'

/** Takes one lesson out of use and removes its content. `store.scrub()` has to follow the commit. */
export async function eraseLesson(
  write: WriteContext,
  lesson: Lesson,
  state: LessonState,
  { bar = false } = {},
): Promise<Lesson> {
  await setStatus(write, lesson, state, { bar })
  await eraseHeldPackets(write, lesson.sender, (id) => id === lesson.id)
  return write.tx.lessons.erase(lesson.delta_id, write.audit)
}

/** A conditional packet waits in its negotiation, and is no lesson until the offer is accepted. */
export async function eraseHeldPackets(
  { tx, audit }: Pick<WriteContext, 'tx' | 'audit'>,
  peer: string,
  isErased: (packetId: string) => boolean | Promise<boolean>,
): Promise<void> {
  for (const negotiation of await tx.negotiations.list({ peer })) {
    const { offer } = negotiation.state
    if (offer?.heldPacket === undefined || !(await isErased(JSON.parse(offer.heldPacket).id))) continue
    delete offer.heldPacket
    await tx.negotiations.put(negotiation, { ...audit, on: 'erased' })
    await tx.requestScrub()
  }
}
