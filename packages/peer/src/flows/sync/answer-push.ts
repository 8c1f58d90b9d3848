import { checkHardGate, type JsonObject, type Refusal, rejection, unknownRef } from '@a2a/core'
import type { Services } from '../../context/services.ts'
import { scrubErased } from '../../features/upkeep/retention.ts'
import { resultFor } from '../../model/lessons/result.ts'
import { refusalForFailure } from '../receive/read-message.ts'
import { seqOf, type TakenItem, takePage } from './take-page.ts'

const noPlace: Refusal = { code: 'overloaded', detail: 'too many requests are waiting' }

/** Takes a page that a peer has pushed, and gives each item the reply and the record that it would have got alone. */
export async function answerPush(services: Services, name: string, items: JsonObject[]): Promise<JsonObject> {
  // The request may have brought a new key, and the operator may have removed the peer since it was checked.
  const peer = await services.store.peers.get(name)
  const refusal: Refusal | undefined = peer?.is_removed ? { code: 'bad_signature' } : undefined

  // Each item waits for the store as a request does, and the first has the place of the request itself.
  const places: (() => void)[] = []
  try {
    while (places.length < items.length - 1) places.push(services.backlog.enter(0))
  } catch (err) {
    services.log.warn({ err, peer: name }, 'could not take a whole page')
  }
  const admitted = items.slice(0, places.length + 1)
  const taken = await takePage(services, admitted, () => ({ name, peer, refusal })).finally(() => {
    for (const leave of places) leave()
  })
  if (admitted.some(({ notice }) => notice)) await scrubErased(services)

  services.log.info({ peer: name, items: items.length }, 'answered a page')
  const answers = items.map(({ seq }, index) => {
    const settled = taken[index]
    const answer =
      settled?.status === 'fulfilled'
        ? answerTo(settled.value)
        : refused(settled ? refusalForFailure(services, settled.reason) : noPlace, unknownRef)
    return { seq: seqOf(seq), ...answer }
  })
  return { answers }
}

function answerTo({ outcome, packetRef }: TakenItem): JsonObject {
  const record = outcome.record === undefined ? undefined : { record: outcome.record }
  if (outcome.refusal) return { ...refused(outcome.refusal, packetRef), ...record }
  if ('ack' in outcome) return { reply: { ack: true, type: outcome.ack }, ...record }
  if ('result' in outcome) return { reply: outcome.result, ...record }
  if (!('lesson' in outcome)) return { reply: { ack: true }, ...record }
  const reply = resultFor(outcome.lesson)
  const violation = checkHardGate(reply)
  return violation ? refused(violation, reply.packet_ref) : { reply, ...record }
}

/** `retry_after` stands for the status 429 or 503, with its header. */
function refused(refusal: Refusal, packetRef: string): JsonObject {
  const { code, retryAfterSeconds = 1 } = refusal
  const isBusy = code === 'rate_limited' || code === 'overloaded'
  return {
    reply: rejection(refusal, packetRef),
    ...(isBusy && { retry_after: Math.ceil(retryAfterSeconds) }),
  }
}
