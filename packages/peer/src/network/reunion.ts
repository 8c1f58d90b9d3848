import type { KnownPeer } from '@a2a/absorption-store'
import { findLesson } from '../lessons/lookup.ts'
import type { Change } from '../parts.ts'
import { replanOffers } from './peers.ts'
import { retractionOf } from './retraction-keys.ts'

const batchSize = 200

/** A peer that was removed has come back. It still holds what it was sent, and has heard nothing of it since. */
export async function catchUp(reunion: Change, { name: peer, fingerprint }: KnownPeer): Promise<void> {
  const { tx } = reunion
  await replanOffers(reunion)
  // The base protocol has no notices.
  if (fingerprint === undefined) return

  for (let after: string | undefined = ''; after !== undefined; ) {
    const shares = await tx.shares.ofPeer(peer, after, batchSize)
    for (const { delta_id: subject, state, is_warned } of shares) {
      if (state !== 'offered') continue
      const lesson = await findLesson(reunion, subject)
      const statement = await retractionOf(reunion, lesson)
      if (statement) await tx.outbox.add({ peer, kind: 'retraction', subject, body: { statement } })
      if (is_warned && lesson.status === 'rolled_back')
        await tx.outbox.add({ peer, kind: 'warning', subject })
    }
    after = shares.at(-1)?.delta_id
  }
}
