import type { RecordedEvent, WriteOptions } from '@a2a/absorption-store'
import { type JsonObject, packetRefOf, type Refusal } from '@a2a/core'
import { actors } from '../../context/actors.ts'
import { recordMessage } from '../../context/record-message.ts'
import { refusalEvent } from '../../context/refusal-log.ts'
import type { Uses, WriteContext } from '../../context/services.ts'
import { checkAuthority, requesterOf } from '../../model/authority/enforce.ts'
import { checkRateAndReplay } from '../../model/authority/rate-and-replay.ts'
import type { Steps } from '../../model/authority/steps.ts'
import { isStillHeld } from '../../model/peers/held-items.ts'
import type { Sender } from '../../model/peers/sender.ts'

export type RefusedRequest = { refusal: Refusal; record?: string }

export type IncomingRequest = {
  sender: Sender
  /** What the signed record says was asked for. */
  action: string
  /** The digest of the request's body. */
  digest: string
  /** What a grant has to permit, where one is required. */
  steps?: Steps
  /** It is set for a message of the base protocol, which may carry its own nonce and names a packet. */
  message?: JsonObject
}

/** Records a refusal that anyone could have caused, outside any transaction of the request's own. */
export async function refuseRequest(
  services: Uses<'refusals'>,
  {
    sender = { name: actors.anonymous },
    action,
    digest,
    message,
  }: Omit<IncomingRequest, 'sender'> & { sender?: Sender },
  refusal: Refusal,
): Promise<RefusedRequest> {
  if (isStillHeld(sender, refusal)) return { refusal }
  const requester = requesterOf(sender, action, digest)
  return {
    refusal,
    record: await services.refusals.record(requester, refusal, message && packetRefOf(message)),
  }
}

type DecideOptions<Decided> = WriteOptions & {
  /** Picks the signed record that the sender gets. By default that is the last. */
  recordOf?(decided: Decided | RefusedRequest, events: readonly RecordedEvent[]): string | undefined
}

/** Checks a request's sender, rate, nonce and authority, and then runs `decide`, all in one transaction. */
export async function decideRequest<Decided extends { refusal?: Refusal }>(
  services: Uses<'transactRecorded' | 'refusals'>,
  asked: IncomingRequest,
  decide: (write: WriteContext) => Promise<Decided>,
  { recordOf = (_, events) => events.at(-1)?.record, ...options }: DecideOptions<Decided> = {},
): Promise<(Decided & { record?: string }) | RefusedRequest> {
  const { sender, action, digest, steps, message } = asked
  if (sender.refusal) return refuseRequest(services, asked, sender.refusal)

  const { value, events } = await services.transactRecorded(
    requesterOf(sender, action, digest),
    async (write) => {
      const turnedAway = await checkRateAndReplay(write, sender, message)
      if (turnedAway) return { turnedAway }
      const refusal = await checkAuthority(write, sender, steps)
      const decided = refusal ? { refusal } : await decide(write)
      if (decided.refusal && !isStillHeld(sender, decided.refusal))
        await recordMessage(write, refusalEvent(decided.refusal, message && packetRefOf(message)))
      return { decided }
    },
    options,
  )
  if (value.turnedAway) return refuseRequest(services, asked, value.turnedAway)
  return { ...value.decided, record: recordOf(value.decided, events) }
}
