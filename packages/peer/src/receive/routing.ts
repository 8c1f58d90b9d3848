import { sha256 } from '@a2a/audit'
import { type Incoming, type JsonObject, type Refusal, rejection } from '@a2a/core'
import { unknownRef } from '@a2a/core/internal'
import type { Route, RouteReply } from '@a2a/transport-http'
import { refusalEvent } from '../audit/refusals.ts'
import { behalfOf, checkAuthority } from '../authority/enforce.ts'
import type { Steps } from '../authority/steps.ts'
import { isStillHeld } from '../network/hold.ts'
import { actors, type Change, type Parts, recordedChange } from '../parts.ts'
import { readMessage, refusalForFailure } from './read-message.ts'
import type { Sender } from './sender.ts'
import { checkTraffic, noteMessage } from './traffic.ts'

/** A request to one of the routes beside the base protocol's. `digest` is of its body. */
export type Call = Incoming & { message: JsonObject; digest: string }

export type Refused = { refusal: Refusal; record?: string }

/** A refusal that is returned has been recorded, or counted. */
export type CallAnswer = { value: JsonObject; record?: string; refusal?: undefined } | Refused

export function documentRoute(path: string, read: () => JsonObject): Route {
  return { method: 'GET', path, handle: async () => ({ value: read() }) }
}

export function callRoute(parts: Parts, path: string, answer: (call: Call) => Promise<CallAnswer>): Route {
  async function handle(incoming: Incoming): Promise<RouteReply> {
    const { message, refusal } = readMessage(incoming.body)
    if (refusal) return { refusal }
    let leaveBacklog: (() => void) | undefined
    try {
      leaveBacklog = parts.backlog.enter(incoming.body.length)
      const answered = await answer({ ...incoming, message, digest: sha256(incoming.body) })
      return answered.refusal
        ? { ...answered, message: rejection(answered.refusal, unknownRef) }
        : { value: answered.value, record: answered.record }
    } catch (error) {
      return { refusal: refusalForFailure(parts, error) }
    } finally {
      leaveBacklog?.()
    }
  }
  return { method: 'POST', path, handle }
}

export type Asked = { sender: Sender; action: string; digest: string; steps?: Steps }

/** For a refusal that anyone could have earned. */
export async function turnAway(
  parts: Parts,
  { sender = { name: actors.anonymous }, action, digest }: Omit<Asked, 'sender'> & { sender?: Sender },
  refusal: Refusal,
): Promise<Refused> {
  if (isStillHeld(sender, refusal)) return { refusal }
  return { refusal, record: await parts.refusals.record(behalfOf(sender, action, digest), refusal) }
}

/** The checks that a message gets before it is read, and then `decide`, in one transaction with their record. */
export async function decideCall<Decided extends { refusal?: Refusal }>(
  parts: Parts,
  asked: Asked,
  decide: (delivery: Change) => Promise<Decided>,
): Promise<(Decided & { record?: string }) | Refused> {
  const { sender, action, digest, steps } = asked
  if (sender.refusal) return turnAway(parts, asked, sender.refusal)

  const { value, events } = await recordedChange(
    parts,
    behalfOf(sender, action, digest),
    async (delivery) => {
      const turnedAway = await checkTraffic(delivery, sender)
      if (turnedAway) return { turnedAway }
      const refusal = await checkAuthority(delivery, sender, steps)
      const decided = refusal ? { refusal } : await decide(delivery)
      if (decided.refusal && !isStillHeld(sender, decided.refusal))
        await noteMessage(delivery, refusalEvent(decided.refusal))
      return { decided }
    },
  )
  return value.turnedAway
    ? turnAway(parts, asked, value.turnedAway)
    : { ...value.decided, record: events.at(-1)?.record }
}
