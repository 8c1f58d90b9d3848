import type { RecordedEvent, Transaction } from '@a2a/absorption-store'
import { type JsonObject, packetRefOf, type Refusal } from '@a2a/core'
import { actors } from '../../context/actors.ts'
import { type RecordingContext, recordMessage } from '../../context/record-message.ts'
import { PendingRefusals, refusalEvent } from '../../context/refusal-log.ts'
import type { Uses, WriteContext } from '../../context/services.ts'
import { checkAuthority, requesterOf } from '../../model/authority/enforce.ts'
import { checkRateAndReplay, nonceOf } from '../../model/authority/rate-and-replay.ts'
import type { Steps } from '../../model/authority/steps.ts'
import { isStillHeld } from '../../model/peers/held-items.ts'
import type { Sender } from '../../model/peers/sender.ts'

export type RefusedRequest = { refusal: Refusal; record?: string }

export type IncomingRequest = {
  sender: Sender
  /** What the signed record says was asked for. */
  action: string
  digest: string
  /** What a grant has to permit, where one is required. */
  steps?: Steps
  /** It is set for a message of the base protocol, which may carry its own nonce and names a packet. */
  message?: JsonObject
  /** It is set for a valid packet, so that a batch's lessons can be looked up together. */
  lesson?: { id: string; contentDigest: string }
}

/** Records a refusal that anyone could have caused, outside any transaction of the request's own. */
export async function refuseRequest(
  services: Uses<'refusals'>,
  request: Omit<IncomingRequest, 'sender'> & { sender?: Sender },
  refusal: Refusal,
): Promise<RefusedRequest> {
  const { sender = { name: actors.anonymous }, action, digest, message } = request
  if (isStillHeld(sender, refusal)) return { refusal }
  const requester = requesterOf(sender, action, digest)
  const record = await services.refusals.record(requester, refusal, message && packetRefOf(message))
  return { refusal, record }
}

type Decision = { refusal?: Refusal }

type QueuedRequest<Decided> = {
  request: IncomingRequest
  contextIn(tx: Transaction): RecordingContext
  decide(write: WriteContext): Promise<Decided>
}

type Admission<Decided> =
  | { turnedAway: Refusal }
  | { turnedAway?: undefined; decided: Decided | RefusedRequest; events: readonly RecordedEvent[] }

/** Takes the requests that were waiting for the store through their checks, in order and in one transaction. */
async function admitBatch<Decided extends Decision>(
  tx: Transaction,
  batch: QueuedRequest<Decided>[],
): Promise<Admission<Decided>[]> {
  await Promise.all([
    tx.nonces.preload(batch.flatMap(({ request }) => nonceOf(request.sender, request.message) ?? [])),
    tx.lessons.preload(batch.flatMap(({ request }) => request.lesson ?? [])),
  ])

  const admissions: Admission<Decided>[] = []
  for (const { request, contextIn, decide } of batch) {
    const { sender, steps, message } = request
    const write = contextIn(tx)
    const firstEvent = tx.events.appended.length

    const turnedAway = await checkRateAndReplay(write, sender, message)
    // Anyone can replay a request. But a page has passed that check, so the refusals of its items are its sender's own.
    if (turnedAway && !sender.isInPage) {
      admissions.push({ turnedAway })
      continue
    }
    const refusal = turnedAway ?? (await checkAuthority(write, sender, steps))
    const decided = refusal ? { refusal } : await decide(write)
    if (decided.refusal && !isStillHeld(sender, decided.refusal))
      await recordMessage(write, refusalEvent(decided.refusal, message && packetRefOf(message)))
    admissions.push({ decided, events: tx.events.appended.slice(firstEvent) })
  }
  return admissions
}

/**
 * Checks a request's sender, rate, nonce and authority, and then runs `decide`, which may be run twice and so must change
 * only the store. `recordOf` picks the signed record that the sender gets.
 */
export async function decideRequest<Decided extends Decision>(
  services: Uses<'store' | 'writeContext' | 'refusals'>,
  request: IncomingRequest,
  decide: (write: WriteContext) => Promise<Decided>,
  recordOf = (_: Decided | RefusedRequest, events: readonly RecordedEvent[]) => events.at(-1)?.record,
): Promise<(Decided & { record?: string }) | RefusedRequest> {
  const { sender, action, digest } = request
  if (sender.refusal) return refuseRequest(services, request, sender.refusal)

  const pending = new PendingRefusals(services.refusals)
  const contextIn = (tx: Transaction) => ({
    ...services.writeContext(tx, requesterOf(sender, action, digest)),
    pendingRefusals: pending.beginRun(),
  })
  const admission = await services.store.writeInBatch(admitBatch<Decided>, { request, contextIn, decide })
  pending.commit()
  if (admission.turnedAway) return refuseRequest(services, request, admission.turnedAway)
  return { ...admission.decided, record: recordOf(admission.decided, admission.events) }
}
