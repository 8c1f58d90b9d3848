import { isDeepStrictEqual } from 'node:util'
import type { KnownPeer } from '@a2a/absorption-store'
import { A2AError, isJsonObject, type JsonObject, type Refusal, unknownRef } from '@a2a/core'
import { type CallOptions, rateLimitIn } from '@a2a/transport-http'
import { minuteMs } from '../../context/durations.ts'
import { reasonCodeOf } from '../../context/reason-code.ts'
import type { Services, Uses } from '../../context/services.ts'
import { paths } from '../../context/wire.ts'
import { askWithAuthority, callOrRefusal } from '../../model/authority/ask.ts'
import { feedStep } from '../../model/authority/steps.ts'
import { maxHeldGrants, receiveGrant } from '../../model/authority/wallet.ts'
import { HeldItemTracker, isRetryable } from '../../model/peers/held-items.ts'
import { poolsAt } from '../../model/peers/pooling.ts'
import { lacksAuthority } from '../../model/peers/presented-grant.ts'
import { ownCard, updatePeerCard } from '../../model/peers/profile.ts'
import { shouldWaitForRate } from './pause.ts'
import { invalidPageMessage, readPageItems, seqOf, type TakenItem, takePage } from './take-page.ts'

/** Bounds one round, so that a feed that never ends cannot hold it for ever. The next round goes on. */
const maxPagesPerRound = 1000

export type PullOptions = {
  url: string
  call: CallOptions
  /** Tries the held items again even if they are not due. */
  retriesHeld: boolean
  onPage(taken: number, hasMore: boolean): void
  pause(waitMs: number): Promise<void>
}

/** Pulls a peer's feed. If we lack the authority, it fetches any grants that the peer has for us, and else gives the refusal. */
export async function pullIfPermitted(
  services: Services,
  peer: KnownPeer,
  pulling: PullOptions,
): Promise<string | undefined> {
  const refusal = await pull(services, peer, pulling)
  if (!refusal) return undefined

  const { grants } = await services.client.call(pulling.url, paths.grants, {}, pulling.call)
  const { events } = await services.transactRecorded(peer.name, async (write) => {
    for (const chain of Array.isArray(grants) ? grants.slice(0, maxHeldGrants) : [])
      await receiveGrant(write, chain)
  })
  return events.length > 0 ? pull(services, peer, pulling) : refusal
}

/**
 * Takes what a peer holds for us, or gives its refusal if we lack the authority. Items behind one that has to be retried
 * are still taken, so a full review queue cannot hold up a retraction. `acknowledged` must not pass the held one, so
 * they are named in `taken`.
 */
async function pull(services: Services, known: KnownPeer, pulling: PullOptions): Promise<string | undefined> {
  const { name, fingerprint } = known
  const { url, call } = pulling
  const tracker = new HeldItemTracker(known.hold, services.now(), pulling.retriesHeld)
  const card = ownCard(services.view())
  let [after, acknowledged] = [tracker.startsAfter, 0]
  let taken: number[] = []
  let pulledSincePause = 0

  /** Our results can spend the peer's rate in the middle of a long pull. Giving up would lose the last acknowledgement. */
  async function fetchPage(request: JsonObject): ReturnType<typeof callOrRefusal> {
    const body = (await poolsAt(services.view(), name)) ? { ...request, pools: true } : request
    try {
      const { answer } = await askWithAuthority(
        services,
        { of: { name, url, fingerprint }, steps: feedStep, signal: call.signal },
        (shown) => callOrRefusal(services.client.call(url, paths.feed, body, { ...call, ...shown })),
      )
      return answer
    } catch (error) {
      const waitMs = rateLimitIn(error)?.retryAfterMs
      if (!waitMs || !shouldWaitForRate(pulledSincePause, waitMs)) throw error
      pulledSincePause = 0
      await pulling.pause(waitMs)
      return fetchPage(request)
    }
  }

  for (let pages = 0; pages < maxPagesPerRound; pages++) {
    const request = { after, acknowledged, ...(taken.length > 0 && { taken }), card }
    const { value: page, reason = '' } = await fetchPage(request)
    if (lacksAuthority(reasonCodeOf(reason))) return reason
    if (page === undefined) throw new A2AError('refused', reason)
    const items = readPageItems(page, after)
    if (!items)
      throw new A2AError('protocol_violation', `peer reply violates the protocol: ${invalidPageMessage}`)
    if (items.length > 0) await pulling.pause(await waitForOwnRate(services, name, items.length))

    const peer = await services.store.peers.get(name)
    if (peer?.is_removed !== false) return undefined
    if (peer.card !== page.card)
      await services.transact(name, (write) => updatePeerCard(write, name, page.card))
    if (items.length === 0 && page.more !== true) break

    const fresh = items.filter((item) => !tracker.wasTaken(item))
    const senderOf = ({ seq }: JsonObject) => ({
      name,
      peer,
      isPulled: true,
      heldFor: tracker.refusalsOf(seqOf(seq)),
    })
    const outcomes = new Map<JsonObject, TakenItem>()
    for (const settled of await takePage(services, fresh, senderOf)) {
      if (settled.status === 'rejected') throw settled.reason
      outcomes.set(settled.value.item, settled.value)
    }

    taken = []
    let held = 0
    for (const item of items) {
      const outcome = outcomes.get(item)
      const refusal = outcome && refusalForNow(outcome)
      after = seqOf(item.seq)
      if (refusal) {
        tracker.noteHeld(after, refusal, outcome.packetRef === unknownRef ? undefined : outcome.packetRef)
        held++
        continue
      }
      tracker.noteTaken(after, item)
      if (tracker.hold) taken.push(after)
      else acknowledged = after
    }
    pulledSincePause += fresh.length - held
    pulling.onPage(fresh.length - held, page.more === true)
  }

  const { hold } = tracker
  if (!isDeepStrictEqual(hold, known.hold)) await services.store.write((tx) => tx.peers.note(name, { hold }))
  return undefined
}

function refusalForNow({ item: { notice }, outcome: { refusal } }: TakenItem): Refusal | undefined {
  // A revocation under a root that we do not trust is of no use to us, now or later.
  const isUseless = isJsonObject(notice) && notice.kind === 'revocation' && refusal?.code === 'unauthorized'
  return refusal && isRetryable(refusal) && !isUseless ? refusal : undefined
}

/** Gives the time until our own rate for a peer has room for these items, so that we need not refuse what we asked for. */
async function waitForOwnRate(
  { transact, settings }: Uses<'transact' | 'settings'>,
  sender: string,
  items: number,
): Promise<number> {
  const limit = settings.limits.messagesPerSenderPerMinute
  if (!shouldWaitForRate(limit, minuteMs)) return 0
  return transact(sender, async ({ tx, nowMs }) => {
    const spent = await tx.counters.read({ name: 'messages', sender }, nowMs)
    return spent && spent.value + items > limit ? spent.expiresAtMs - nowMs : 0
  })
}
