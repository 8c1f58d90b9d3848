import {
  A2AError,
  type AbsorptionResult,
  type Ack,
  isA2AError,
  isJsonObject,
  type JsonObject,
  unknownRef,
} from '@a2a/core'
import { checkAnswer, type RateLimit, type RequestOptions, rateLimitIn } from '@a2a/transport-http'
import { type PeerResult, readPeerResult } from '../../context/reason-code.ts'
import type { OutboundServices } from '../../context/services.ts'
import { paths } from '../../context/wire.ts'
import { askWithAuthority, type PresentGrantOptions } from '../../model/authority/ask.ts'
import { stepOfNotice, stepsOfMessage } from '../../model/authority/steps.ts'
import { downgradeToV03 } from '../../model/peers/downgrade.ts'
import { pairingWith } from '../../model/peers/known-peers.ts'
import type { AddressedPeer } from '../../model/peers/remote-peer.ts'
import type { PageItem } from './make-page.ts'
import { seqOf } from './take-page.ts'

export type RetryOptions = Pick<RequestOptions, 'attempts' | 'retriesTimeout' | 'timeoutMs' | 'signal'>

/** What a peer said to one item. An acknowledgement has neither a `verdict` nor a `rateLimit`. */
export type Answer = { item: PageItem; verdict?: PeerResult; rateLimit?: RateLimit }

/** `records` are those that came in a page, and have yet to be kept. */
export type Answers = { answers: Answer[]; records?: string[] }

/** Sends one item as a plain request, and more as a page. An item of a page that gets no answer has to go by itself. */
export async function sendItems(
  services: OutboundServices,
  peer: AddressedPeer,
  items: PageItem[],
  attempt: RetryOptions,
): Promise<Answers> {
  const pairing = pairingWith(services, peer)
  try {
    if (pairing && items.length > 1) {
      const page = { items: items.map(({ entry }) => entry) }
      // An item's proof is good for one request, so such a page is never sent twice.
      const attempts = page.items.some(({ proof }) => proof) ? 1 : attempt.attempts
      const { answer } = await askWithAuthority(services, { of: askedOf(peer), steps: undefined }, (shown) =>
        services.client.call(peer.url, paths.push, page, { pairing, ...attempt, attempts, ...shown }),
      )
      return readAnswers(answer, items)
    }
    return { answers: await Promise.all(items.map((item) => sendAlone(services, peer, item, attempt))) }
  } catch (error) {
    const rateLimit = rateLimitIn(error)
    if (!rateLimit) throw error
    return { answers: items.map((item) => ({ item, rateLimit })) }
  }
}

/** A plain request seeks the consent that is missing, and reports a failure. */
const settledAlone = new Set(['consent_required', 'internal_error', 'bad_signature', 'replay_or_stale'])

function readAnswers({ answers: listed }: JsonObject, items: PageItem[]): Answers {
  const given = new Map(
    (Array.isArray(listed) ? listed : []).filter(isJsonObject).map((one) => [one.seq, one]),
  )
  const [answers, records]: [Answer[], string[]] = [[], []]
  for (const item of items) {
    const { reply, record, retry_after } = given.get(item.queued.seq) ?? {}
    if (typeof record === 'string') records.push(record)
    const { message } = isJsonObject(reply) ? checkAnswer(item.message ?? {}, reply) : {}
    if (message === undefined) continue
    const verdict = 'status' in message ? readPeerResult(message) : undefined
    if (verdict?.result.status === 'rejected' && retry_after !== undefined) {
      const reason = verdict.result.reason ?? ''
      answers.push({ item, rateLimit: { reason, retryAfterMs: seqOf(retry_after) * 1000 } })
    } else if (!settledAlone.has(verdict?.code ?? '')) answers.push({ item, verdict })
  }
  return { answers, records }
}

async function sendAlone(
  services: OutboundServices,
  peer: AddressedPeer,
  item: PageItem,
  attempt: RetryOptions,
): Promise<Answer> {
  const posting = item.notice
    ? postNotice(services, peer, item.notice, attempt)
    : postMessage(services, peer, item, attempt)
  const reply = await posting.catch((error: unknown): AbsorptionResult => {
    // What can never be sent counts as rejected.
    if (!isA2AError(error, 'refused') && !isA2AError(error, 'invalid_message')) throw error
    return { packet_ref: unknownRef, status: 'rejected', reason: error.message }
  })
  const verdict = 'status' in reply ? readPeerResult(reply) : undefined
  // These are about us or our clock and not about the item, which a mended setting lets through.
  if (verdict?.code === 'bad_signature' || verdict?.code === 'replay_or_stale')
    throw new A2AError('refused', verdict.result.reason ?? '')
  return { item, verdict }
}

/** Sends one message as the peer expects it: under our key or its shared one, and in its version. */
export async function postMessage(
  services: OutboundServices,
  peer: AddressedPeer,
  { message, context }: { message: JsonObject; context?: JsonObject },
  { attempts, retriesTimeout, timeoutMs, ...asking }: RetryOptions & PresentGrantOptions,
): Promise<AbsorptionResult | Ack> {
  const pairing = pairingWith(services, peer)
  const options = pairing ? { pairing, context } : { signKey: peer.shared_key }
  // A key holder is no v0.3 peer, and a downgrade would void the envelope.
  const sent = !pairing && peer.protocol === '0.3' ? downgradeToV03(message) : message
  const { answer } = await askWithAuthority(
    services,
    { ...asking, of: askedOf(peer), steps: stepsOfMessage(sent) },
    (shown) =>
      services.client.send(peer.url, sent, {
        ...options,
        ...shown,
        attempts,
        retriesTimeout,
        timeoutMs,
        signal: asking.signal,
      }),
  )
  return answer
}

/** A peer of the base protocol cannot be told, so its notice counts as acknowledged. */
async function postNotice(
  services: OutboundServices,
  peer: AddressedPeer,
  notice: JsonObject,
  attempt: RetryOptions,
): Promise<Ack> {
  const pairing = pairingWith(services, peer)
  if (pairing) {
    await askWithAuthority(
      services,
      { of: askedOf(peer), steps: stepOfNotice(notice), signal: attempt.signal },
      (shown) => services.client.call(peer.url, paths.notice, notice, { pairing, ...attempt, ...shown }),
    )
  }
  return { ack: true }
}

const askedOf = ({ name, url, fingerprint }: AddressedPeer) => ({ name, url, fingerprint })
