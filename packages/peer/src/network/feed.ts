import type { KnownPeer } from '@a2a/absorption-store'
import {
  A2AError,
  canonicalJson,
  isJsonObject,
  type JsonObject,
  type JsonValue,
  maxBodyBytes,
  type Refusal,
} from '@a2a/core'
import type { Pairing } from '@a2a/transport-http'
import { type Change, change, type Parts, viewOf } from '../parts.ts'
import { processMessage } from '../receive/pipeline.ts'
import { readMessage } from '../receive/read-message.ts'
import { checkTraffic, isRetryable } from '../receive/traffic.ts'
import { parcelFor, takeNotice } from './notices.ts'
import { noteCard, ownCard } from './profile.ts'
import { paths } from './wire.ts'

const maxPageItems = 100

/** With one more item of any size, a page still fits in the 4 MiB that a client reads. */
const pageBytes = 1_500_000

/** Bounds one round, so that a feed that never ends cannot hold it for ever. The next round goes on. */
const maxPagesPerRound = 1000

/** One page of the asker's outbox. Items up to `acknowledged` are done with; `after` only turns the page. */
export async function feedPage(
  serving: Change,
  { name }: KnownPeer,
  request: JsonObject,
  isPlanned: boolean,
): Promise<JsonObject> {
  const { tx } = serving
  await tx.outbox.completeThrough(name, seqOf(request.acknowledged))

  const pending = await tx.outbox.pending(name, seqOf(request.after), maxPageItems + 1)
  const items: JsonObject[] = []
  let [bytes, taken] = [0, 0]
  for (const item of pending.slice(0, maxPageItems)) {
    if (bytes > pageBytes) break
    taken++
    const parcel = await parcelFor(serving, item)
    if (parcel === undefined) {
      await tx.outbox.complete(item.seq)
      continue
    }
    // A message goes as text, so that it keeps its own limit of depth and enters the pipeline as bytes.
    const entry: JsonObject = parcel.notice
      ? { notice: parcel.notice }
      : { message: canonicalJson(parcel.message), context: parcel.context ?? {} }
    items.push({ seq: item.seq, ...entry })
    bytes += Buffer.byteLength(canonicalJson(entry))
  }
  return { items, more: taken < pending.length || !isPlanned, card: ownCard(serving) }
}

const seqOf = (value: JsonValue | undefined): number =>
  typeof value === 'number' && Number.isSafeInteger(value) && value > 0 ? value : 0

export type Pull = { url: string; pairing: Pairing; attempts: number; signal?: AbortSignal; onTaken(): void }

/**
 * Takes what a peer holds for us. Items after one that has to be retried are still taken, so a full review queue
 * cannot hold up a retraction, but they are not acknowledged: taking an item twice changes nothing.
 */
export async function pull(
  parts: Parts,
  { name }: KnownPeer,
  { url, onTaken, ...options }: Pull,
): Promise<void> {
  const card = ownCard(viewOf(parts))
  let [after, acknowledged] = [0, 0]
  let isHeldUp = false

  for (let pages = 0; pages < maxPagesPerRound; pages++) {
    const page = await parts.client.call(url, paths.feed, { after, acknowledged, card }, options)
    const items = itemsOf(page, after)
    const peer = await parts.store.peers.get(name)
    if (peer?.is_removed !== false) return
    if (peer.card !== page.card) await change(parts, name, (noting) => noteCard(noting, name, page.card))
    if (items.length === 0 && page.more !== true) return

    const refusals = await Promise.all(items.map((item) => take(parts, peer, item)))
    for (const [index, item] of items.entries()) {
      const refusal = refusals[index]
      const mustRetry = refusal !== undefined && isRetryable(refusal)
      if (!mustRetry) onTaken()
      isHeldUp ||= mustRetry
      after = seqOf(item.seq)
      if (!isHeldUp) acknowledged = after
    }
  }
}

function itemsOf({ items }: JsonObject, after: number): JsonObject[] {
  const isPage = Array.isArray(items) && items.length <= maxPageItems && items.every(isJsonObject)
  if (
    isPage &&
    items.every((item, index) => seqOf(item.seq) > (index === 0 ? after : seqOf(items[index - 1]?.seq)))
  )
    return items
  throw new A2AError(
    'protocol_violation',
    `peer reply violates the protocol: a feed page must list up to ${maxPageItems} items in rising order`,
  )
}

/** The page's signature is bound to our request, and so stands in for each item's nonce. */
async function take(
  parts: Parts,
  peer: KnownPeer,
  { message: text, context, notice }: JsonObject,
): Promise<Refusal | undefined> {
  const sender = { name: peer.name, peer, isPulled: true }
  if (isJsonObject(notice)) {
    return change(
      parts,
      peer.name,
      async (delivery) => (await checkTraffic(delivery, sender)) ?? takeNotice(delivery, notice),
    )
  }
  const body = Buffer.from(typeof text === 'string' ? text : '')
  if (body.length > maxBodyBytes) return { code: 'payload_too_large' }
  const { message, refusal } = readMessage(body)
  if (refusal) return refusal
  const outcome = await processMessage(parts, {
    message,
    sender,
    context: isJsonObject(context) ? context : undefined,
  })
  return outcome.refusal
}
