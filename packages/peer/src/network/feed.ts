import type { KnownPeer } from '@a2a/absorption-store'
import { sha256 } from '@a2a/audit'
import {
  A2AError,
  canonicalJson,
  isA2AError,
  isJsonObject,
  type JsonObject,
  maxBodyBytes,
  type Refusal,
} from '@a2a/core'
import type { CallOptions } from '@a2a/transport-http'
import { askWithAuthority, callOrRefusal } from '../authority/ask.ts'
import { lacksAuthority, verifyCredentials } from '../authority/enforce.ts'
import { feedStep, stepOfNotice } from '../authority/steps.ts'
import { maxHeld, takeGrant } from '../authority/wallet.ts'
import { change, type Parts, recordedChange, viewOf } from '../parts.ts'
import { processMessage } from '../receive/pipeline.ts'
import { readMessage } from '../receive/read-message.ts'
import { decideCall, turnAway } from '../receive/routing.ts'
import { isRetryable } from '../receive/traffic.ts'
import { maxPageItems, seqOf } from './feed-page.ts'
import { takeNotice } from './notices.ts'
import { noteCard, ownCard } from './profile.ts'
import { paths } from './wire.ts'

/** Bounds one round, so that a feed that never ends cannot hold it for ever. The next round goes on. */
const maxPagesPerRound = 1000

export type Pull = CallOptions & { url: string; onTaken(): void }

/** As `pull`. If we lack the authority, it fetches any grants that the peer has for us, and else gives the refusal. */
export async function pullIfPermitted(
  parts: Parts,
  peer: KnownPeer,
  pulling: Pull,
): Promise<string | undefined> {
  const attempt = () =>
    pull(parts, peer, pulling).catch((error: unknown) => {
      if (isA2AError(error, 'refused') && lacksAuthority(error.message)) return error.message
      throw error
    })
  const refusal = await attempt()
  if (!refusal) return undefined

  const { url, onTaken, ...options } = pulling
  const { grants } = await parts.client.call(url, paths.grants, {}, options)
  const { events } = await recordedChange(parts, peer.name, async (delivery) => {
    for (const chain of Array.isArray(grants) ? grants.slice(0, maxHeld) : [])
      await takeGrant(delivery, chain)
  })
  return events.length > 0 ? ((await attempt()) ?? undefined) : refusal
}

/**
 * Takes what a peer holds for us. Items after one that has to be retried are still taken, so a full review queue
 * cannot hold up a retraction, but they are not acknowledged: taking an item twice changes nothing.
 */
async function pull(
  parts: Parts,
  { name, fingerprint }: KnownPeer,
  { url, onTaken, ...options }: Pull,
): Promise<void> {
  const card = ownCard(viewOf(parts))
  let [after, acknowledged] = [0, 0]
  let isHeldUp = false

  for (let pages = 0; pages < maxPagesPerRound; pages++) {
    const { answer } = await askWithAuthority(
      parts,
      { of: { name, url, fingerprint }, steps: feedStep, signal: options.signal },
      (shown) =>
        callOrRefusal(
          parts.client.call(url, paths.feed, { after, acknowledged, card }, { ...options, ...shown }),
        ),
    )
    const page = answer.value
    if (page === undefined) throw new A2AError('refused', answer.reason)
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
async function take(parts: Parts, peer: KnownPeer, item: JsonObject): Promise<Refusal | undefined> {
  const { message: text, context, notice, grant, proof } = item
  const body = Buffer.from(
    isJsonObject(notice) ? canonicalJson(notice) : typeof text === 'string' ? text : '',
  )
  const digest = sha256(body)
  const credentials = typeof grant === 'string' && typeof proof === 'string' ? { grant, proof } : undefined
  const sender = {
    name: peer.name,
    peer,
    isPulled: true,
    presented: await verifyCredentials(parts, credentials, digest),
  }

  if (isJsonObject(notice)) {
    const asked = { sender, digest, action: 'a2a.notice', steps: stepOfNotice(notice) }
    return (
      await decideCall(parts, asked, async (delivery) => ({ refusal: await takeNotice(delivery, notice) }))
    ).refusal
  }
  const { message, refusal } =
    body.length > maxBodyBytes
      ? { message: undefined, refusal: { code: 'payload_too_large' } as const }
      : readMessage(body)
  if (refusal) return (await turnAway(parts, { sender, digest, action: 'a2a.request' }, refusal)).refusal
  return (
    await processMessage(parts, {
      message,
      sender,
      digest,
      context: isJsonObject(context) ? context : undefined,
    })
  ).refusal
}
