import type { KnownPeer } from '@a2a/absorption-store'
import type { JsonObject } from '@a2a/core'
import { maxPageItems } from '../../context/limits.ts'
import type { WriteContext } from '../../context/services.ts'
import { ownCard } from '../../model/peers/profile.ts'
import { makePage } from './make-page.ts'
import { seqOf } from './take-page.ts'

/** Drops what the asker is done with, and gives the next page of its outbox. `after` only turns the page. */
export async function serveFeed(
  write: WriteContext,
  peer: KnownPeer,
  { after, acknowledged, taken }: JsonObject,
  isPlanned: boolean,
): Promise<JsonObject> {
  const { outbox } = write.tx
  await outbox.completeThrough(peer.name, seqOf(acknowledged))
  for (const seq of Array.isArray(taken) ? taken.slice(0, maxPageItems).map(seqOf) : []) {
    // All outboxes share one run of numbers, and this one may be another peer's.
    const [item] = await outbox.pending(peer.name, seq - 1, 1)
    if (item?.seq === seq) await outbox.complete(seq)
  }

  const pending = await outbox.pending(peer.name, seqOf(after), maxPageItems + 1)
  const { items, through } = await makePage(write, peer, pending.slice(0, maxPageItems))
  const more = !isPlanned || pending.some(({ seq }) => seq > through)
  return { items: items.map(({ entry }) => entry), more, card: ownCard(write) }
}
