import type { CommitReport } from '@a2a/absorption-store'
import type { Receiver, Reply } from '@a2a/core'
import type { ServedRequest } from '@a2a/transport-http'
import { reasonCodeOf } from './reason-code.ts'

/** `reason` is a code of ours, and `none` for an outcome that needs none. */
export type ReplyOutcome = { outcome: 'absorbed' | 'isolated' | 'rejected' | 'acknowledged'; reason: string }

/** An observer hears what a peer does, for metrics. No value is a sender's text. Its methods run on each request's path, and must not throw. */
export type Observer = {
  /** Hears each reply to a message, and each refusal of a request that was never read as one. */
  answered?(answer: ReplyOutcome): void
  /** Hears each HTTP request that reached a route. */
  served?(request: ServedRequest): void
  committed?(commit: CommitReport): void
}

function answerIn({ message, refusal }: Reply): ReplyOutcome {
  if (!('status' in message)) return { outcome: 'acknowledged', reason: 'none' }
  const { status: outcome, reason } = message
  if (reason === undefined) return { outcome, reason: 'none' }
  return { outcome, reason: refusal?.code ?? reasonCodeOf(reason) ?? 'other' }
}

export function withObserver(receiver: Receiver, observer: Observer | undefined): Receiver {
  if (observer?.answered === undefined) return receiver
  const note = (reply: Reply) => {
    observer.answered?.(answerIn(reply))
    return reply
  }
  return {
    receive: async (incoming) => note(await receiver.receive(incoming)),
    refuse: async (refusal) => note(await receiver.refuse(refusal)),
  }
}
