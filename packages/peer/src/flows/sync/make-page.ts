import type { KnownPeer, OutboxItem } from '@a2a/absorption-store'
import { canonicalJson, type JsonObject, maxBodyBytes, rejection, unknownRef } from '@a2a/core'
import { maxPageBytes } from '../../context/limits.ts'
import type { WriteContext } from '../../context/services.ts'
import { recordReply } from '../../features/sharing/verdicts.ts'
import { credentialsFor } from '../../model/authority/ask.ts'
import { stepOfNotice, stepsOfMessage } from '../../model/authority/steps.ts'
import { chooseChain } from '../../model/authority/wallet.ts'
import { type OutgoingItem, prepareOutgoingItem } from './outbox-items.ts'

/** `entry` is the item as a page lists it. */
export type PageItem = OutgoingItem & { queued: OutboxItem; entry: JsonObject }

/** `through` is the `seq` of the last queued item that the page holds or has dropped. */
export type Page = { items: PageItem[]; through: number }

const tooLarge = rejection(
  { code: 'payload_too_large', detail: `it would leave as more than ${maxBodyBytes} bytes` },
  unknownRef,
)

/**
 * Makes a page, to push or for the feed, from as many of `candidates` as fit. The first always does. Each item shows
 * our authority for it, if we hold a grant for that peer.
 */
export async function makePage(
  write: WriteContext,
  { name, fingerprint: audience }: KnownPeer,
  candidates: OutboxItem[],
): Promise<Page> {
  const { tx, keyring, nowMs } = write
  const holdsGrants = (await tx.grants.live({ role: 'held', peer: name }, nowMs, 1)).length > 0

  async function credentialsOf({ notice, message }: OutgoingItem, body: string) {
    const step = notice ? stepOfNotice(notice) : stepsOfMessage(message)
    const chain = holdsGrants && step && audience && (await chooseChain(write, { peer: name }, step))
    return chain && credentialsFor({ keyring, now: () => nowMs }, { chain, audience, step }, body)
  }

  const page: Page = { items: [], through: 0 }
  let bytes = 0
  for (const queued of candidates) {
    const { seq } = queued
    const outgoing = await prepareOutgoingItem(write, queued)
    const body = outgoing ? canonicalJson(outgoing.notice ?? outgoing.message) : ''
    // A message can grow in its canonical form, past what any receiver takes.
    if (outgoing === undefined || Buffer.byteLength(body) > maxBodyBytes) {
      if (outgoing?.share) await recordReply(write, outgoing.share, { result: tooLarge })
      await tx.outbox.complete(seq)
    } else {
      const { notice, context = {} } = outgoing
      // A message goes as text, so that it keeps its own limit of depth and enters the pipeline as bytes.
      const content: JsonObject = notice ? { notice } : { message: body, context }
      const entry = { seq, ...content, ...(await credentialsOf(outgoing, body)) }
      bytes += Buffer.byteLength(canonicalJson(entry))
      if (bytes > maxPageBytes && page.items.length > 0) break
      page.items.push({ ...outgoing, queued, entry })
    }
    page.through = seq
  }
  return page
}
