import type { KnownPeer } from '@a2a/absorption-store'
import {
  canonicalJson,
  type JsonObject,
  type JsonValue,
  maxBodyBytes,
  rejection,
  unknownRef,
} from '@a2a/core'
import type { Uses, WriteContext } from '../../context/services.ts'
import { recordReply } from '../../features/sharing/verdicts.ts'
import { credentialsFor } from '../../model/authority/ask.ts'
import { type Steps, stepOfNotice, stepsOfMessage } from '../../model/authority/steps.ts'
import { chooseChain } from '../../model/authority/wallet.ts'
import { ownCard } from '../../model/peers/profile.ts'
import { prepareOutgoingItem } from './outbox-items.ts'

export const maxPageItems = 100

/** With the credentials of its items, a page still fits in the 4 MiB that a client reads. One item always fits. */
const pageBytes = 1_500_000

const tooLarge = rejection(
  { code: 'payload_too_large', detail: `it would leave as more than ${maxBodyBytes} bytes` },
  unknownRef,
)

/** `body` is what a proof for it is bound to. */
type Item = { entry: JsonObject; body: string; steps?: Steps }

export const seqOf = (value: JsonValue | undefined): number =>
  typeof value === 'number' && Number.isSafeInteger(value) && value > 0 ? value : 0

/** Gives one page of the asker's outbox. Each item shows our authority for it, if we hold a grant for that peer. */
export async function serveFeed(
  services: Uses<'view' | 'transact' | 'keyring' | 'now'>,
  peer: KnownPeer,
  request: JsonObject,
  isPlanned: boolean,
): Promise<JsonObject> {
  const { name, fingerprint: audience = '' } = peer
  const page = await services.transact(name, (write) => takePage(write, name, request))
  const view = services.view()
  const holdsGrants = (await view.read.grants.live({ role: 'held', peer: name }, view.nowMs, 1)).length > 0

  const items: JsonObject[] = []
  for (const { entry, body, steps: step } of page.items) {
    const chain = holdsGrants && step && (await chooseChain(view, { peer: name }, step))
    items.push({ ...entry, ...(chain && (await credentialsFor(services, { chain, audience, step }, body))) })
  }
  return { items, more: page.hasMore || !isPlanned, card: ownCard(view) }
}

/** Items up to `acknowledged`, and those in `taken`, are done with. */
async function dropDone(
  { tx }: WriteContext,
  name: string,
  { acknowledged, taken }: JsonObject,
): Promise<void> {
  await tx.outbox.completeThrough(name, seqOf(acknowledged))
  for (const seq of Array.isArray(taken) ? taken.slice(0, maxPageItems).map(seqOf) : []) {
    // All outboxes share one run of numbers, and this one may be another peer's.
    const [item] = await tx.outbox.pending(name, seq - 1, 1)
    if (item?.seq === seq) await tx.outbox.complete(seq)
  }
}

/** `after` only turns the page. */
async function takePage(
  write: WriteContext,
  name: string,
  request: JsonObject,
): Promise<{ items: Item[]; hasMore: boolean }> {
  const { tx } = write
  await dropDone(write, name, request)

  const pending = await tx.outbox.pending(name, seqOf(request.after), maxPageItems + 1)
  const items: Item[] = []
  let bytes = 0
  for (const queued of pending.slice(0, maxPageItems)) {
    const outgoing = await prepareOutgoingItem(write, queued)
    const body = outgoing && canonicalJson(outgoing.notice ? outgoing.notice : outgoing.message)
    // A message can grow in its canonical form, past what any receiver takes.
    if (outgoing === undefined || body === undefined || Buffer.byteLength(body) > maxBodyBytes) {
      if (outgoing && !outgoing.notice && outgoing.share) await recordReply(write, outgoing.share, tooLarge)
      await tx.outbox.complete(queued.seq)
      continue
    }
    // A message goes as text, so that it keeps its own limit of depth and enters the pipeline as bytes.
    const { seq } = queued
    const item: Item = outgoing.notice
      ? { entry: { seq, notice: outgoing.notice }, body, steps: stepOfNotice(outgoing.notice) }
      : {
          entry: { seq, message: body, context: outgoing.context ?? {} },
          body,
          steps: stepsOfMessage(outgoing.message),
        }
    bytes += Buffer.byteLength(canonicalJson(item.entry))
    if (bytes > pageBytes && items.length > 0) return { items, hasMore: true }
    items.push(item)
  }
  return { items, hasMore: pending.length > maxPageItems }
}
