import { setImmediate as nextTurn } from 'node:timers/promises'
import { sha256 } from '@a2a/audit'
import {
  abbreviate,
  checkHardGate,
  type Incoming,
  packetRefOf,
  type Receiver,
  type Refusal,
  type Reply,
  rejection,
  unknownRef,
} from '@a2a/core'
import { signMessage } from '@a2a/crypto'
import { actors } from '../../context/actors.ts'
import { rateLimitedLog } from '../../context/log-rate.ts'
import { refusalEvent } from '../../context/refusal-log.ts'
import type { Services } from '../../context/services.ts'
import { statusRecord } from '../../features/audit/own-records.ts'
import type { TrialRunner } from '../../features/trials/runner.ts'
import { verifyCredentials } from '../../model/authority/enforce.ts'
import { resultFor } from '../../model/lessons/result.ts'
import { identifySender, type ParsedMessage, type ReceivedMessage } from '../../model/peers/sender.ts'
import type { AnonymousPolicy } from './anonymous.ts'

import { processMessage } from './pipeline.ts'
import { readMessage, refusalForFailure } from './read-message.ts'

/** Bytes in, a signed reply out. It never throws, and never reveals why it failed inside. */
export function createReceiver(
  services: Services,
  trials: TrialRunner | undefined,
  refuseAnonymous: AnonymousPolicy,
): Receiver {
  const { settings, log } = services
  const logLimited = rateLimitedLog(log.info)

  async function answer(received: ReceivedMessage, leaveBacklog: () => void): Promise<Reply> {
    const outcome = await processMessage(services, received)
    // Waiting for a trial is not waiting for the store.
    leaveBacklog()
    const { record } = outcome
    if (outcome.refusal) return refused(outcome.refusal, packetRefOf(received.message), record)
    if ('ack' in outcome) return { message: { ack: true, type: outcome.ack }, record }
    if ('result' in outcome) return { message: outcome.result, record }

    const isTried = trials !== undefined && outcome.lesson.status === 'isolated'
    const lesson = isTried
      ? await trials.decisionOn(outcome.lesson, settings.trials.replyWaitMs)
      : outcome.lesson
    const result = resultFor(lesson)
    const violation = checkHardGate(result)
    if (violation) return refused(violation, result.packet_ref)
    const latest = isTried ? await statusRecord(services.view(), lesson, received.sender.name) : undefined
    return { message: result, record: latest ?? record }
  }

  async function receive(parsed: ParsedMessage, incoming: Incoming, digest: string): Promise<Reply> {
    const { message, canonical } = parsed
    const { caller, context, credentials } = incoming
    let signKey: string | undefined
    let leaveBacklog: (() => void) | undefined
    try {
      leaveBacklog = services.backlog.enter(incoming.body.length)
      const presented = await verifyCredentials(services, credentials, digest)
      const sender = await identifySender(services, { parsed, caller, presented }, true)
      if (sender.name === actors.anonymous) sender.refusal ??= await refuseAnonymous(incoming)
      signKey = sender.signKey
      const received = { message, canonical, sender, digest, context: sender.caller && context }
      return seal(await answer(received, leaveBacklog), signKey, Boolean(sender.peer ?? signKey))
    } catch (error) {
      leaveBacklog?.()
      return refuse(refusalForFailure(services, error), { packetRef: packetRefOf(message), signKey })
    }
  }

  async function refuse(refusal: Refusal, { packetRef, signKey, digest }: Unheard = {}): Promise<Reply> {
    const requester = { actor: actors.anonymous, request: { action: 'a2a.request', digest } }
    // When the fault is ours, a write would only make it worse. These are counted, and signed later.
    const isOurFault = refusal.code === 'overloaded' || refusal.code === 'internal_error'
    if (isOurFault) services.refusals.fold(actors.anonymous, refusalEvent(refusal))
    return seal(
      refused(
        refusal,
        packetRef,
        isOurFault ? undefined : await services.refusals.record(requester, refusal),
      ),
      signKey,
    )
  }

  function seal(
    { message, refusal, record }: Reply,
    signKey = settings.signKey,
    isKnownSender = false,
  ): Reply {
    if ('status' in message) {
      const { packet_ref, status, reason } = message
      const fields = { packet_ref: abbreviate(packet_ref), status, reason: reason && abbreviate(reason, 500) }
      // Anyone can earn a refusal in a known sender's name, by replaying its request.
      if (isKnownSender && !refusal) log.info(fields, 'answered')
      else logLimited(fields, 'answered', refusal?.code)
    }
    return { message: signKey === undefined ? message : signMessage(message, signKey), refusal, record }
  }

  return {
    refuse: (refusal) => refuse(refusal),

    async receive(incoming) {
      await endOfTurn()
      const digest = sha256(incoming.body)
      const read = readMessage(incoming.body)
      return read.refusal ? refuse(read.refusal, { digest }) : receive(read, incoming, digest)
    },
  }
}

type Unheard = { packetRef?: string; signKey?: string; digest?: string }

const refused = (refusal: Refusal, packetRef = unknownRef, record?: string): Reply => ({
  message: rejection(refusal, packetRef),
  refusal,
  record,
})

let turn: Promise<void> | undefined

/** Messages that arrive together then take each step together, while its code is in the processor's caches. */
function endOfTurn(): Promise<void> {
  turn ??= nextTurn().then(() => {
    turn = undefined
  })
  return turn
}
