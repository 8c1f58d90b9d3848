import type { KnownPeer } from '@a2a/absorption-store'
import type { Refusal } from '@a2a/core'
import { jwksOf } from '@a2a/crypto'
import type { Route } from '@a2a/transport-http'
import { recordMessage } from '../context/record-message.ts'
import type { Services, Uses, WriteContext } from '../context/services.ts'
import { paths } from '../context/wire.ts'
import { answerCheckpoint } from '../features/audit/checkpoints.ts'
import { introductionsFor } from '../features/pairing/discovery.ts'
import { redeemInvite } from '../features/pairing/pairing.ts'
import { planOffers } from '../features/sharing/offers.ts'
import { scrubErased } from '../features/upkeep/retention.ts'
import { applyNegotiationDeadlines } from '../flows/negotiate/deadlines.ts'
import { decideRequest, refuseRequest } from '../flows/receive/decide-request.ts'
import { answerPush } from '../flows/sync/answer-push.ts'
import { receiveNotice } from '../flows/sync/outbox-items.ts'
import { serveFeed } from '../flows/sync/serve-feed.ts'
import { invalidPageMessage, readPageItems } from '../flows/sync/take-page.ts'
import { enforcesAuthority, verifyCredentials } from '../model/authority/enforce.ts'
import { feedStep, type Step, stepOfNotice } from '../model/authority/steps.ts'
import { grantsIssuedTo } from '../model/authority/wallet.ts'
import { ownCard, ownProfile, updatePeerCard } from '../model/peers/profile.ts'
import { identifyCaller } from '../model/peers/sender.ts'
import { callRoute, documentRoute, type RouteAnswer, type RouteRequest } from './routing.ts'

/** How much backlog one request for the feed works through before it answers. */
const planningBatches = 5

const notPaired: Refusal = {
  code: 'bad_signature',
  detail: 'this peer has not paired with your key; its operator has to add you, or invite you',
}

type Paired = {
  action: string
  step?(call: RouteRequest): Step | undefined
  /** Runs in the transaction of the checks. */
  decide?(write: WriteContext, call: RouteRequest): Promise<Refusal | undefined>
  answer(call: RouteRequest, peer: KnownPeer): Promise<RouteAnswer & { refusal?: undefined }>
}

export function networkRoutes(services: Services): Route[] {
  return [
    documentRoute(paths.keys, () => jwksOf(services.keyring.current())),
    documentRoute(paths.profile, () => ({
      profile: ownProfile(services.view()),
      card: ownCard(services.view()),
    })),

    callRoute(services, paths.pair, async ({ message, caller, digest }) => {
      const redeemed = await redeemInvite(services, message, caller)
      return 'refusal' in redeemed
        ? refuseRequest(services, { action: 'a2a.pair', digest }, redeemed.refusal)
        : redeemed
    }),

    paired(services, paths.introductions, {
      action: 'a2a.introductions',
      answer: async ({ message }, peer) => ({
        value: await introductionsFor(services.view(), peer, message),
      }),
    }),

    paired(services, paths.checkpoint, {
      action: 'a2a.checkpoint',
      answer: async ({ message }, peer) => ({ value: await answerCheckpoint(services, peer, message) }),
    }),

    // A grant for the feed cannot come through the feed.
    paired(services, paths.grants, {
      action: 'a2a.grants',
      answer: async (_, { name }) => ({ value: { grants: await grantsIssuedTo(services.view(), name) } }),
    }),

    paired(services, paths.notice, {
      action: 'a2a.notice',
      step: ({ message }) => stepOfNotice(message),
      decide: (write, { message }) => receiveNotice(write, message),
      answer: () => scrubErased(services).then(() => ({ value: { ack: true } })),
    }),

    // Each item is held to the rate and the authority that it would need by itself.
    paired(services, paths.push, {
      action: 'a2a.push',
      decide: async (_, { message }) =>
        readPageItems(message) ? undefined : { code: 'schema_invalid', detail: invalidPageMessage },
      answer: async ({ message }, { name }) => ({
        value: await answerPush(services, name, readPageItems(message) ?? []),
      }),
    }),

    paired(services, paths.feed, {
      action: feedStep.action,
      step: () => feedStep,
      async decide(write, { message }) {
        // A poll that finds nothing decides nothing, and comes every half minute.
        const isDecision =
          enforcesAuthority(write) &&
          (await write.read.outbox.pending(write.audit.actor, Number(message.after) || 0, 1)).length > 0
        if (isDecision) await recordMessage(write, { kind: 'feed_read' })
        return undefined
      },
      async answer({ message }, peer) {
        if (message.card !== peer.card)
          await services.transact(peer.name, (write) => updatePeerCard(write, peer.name, message.card))
        const pools_here = message.pools === true || undefined
        if (pools_here !== peer.pools_here)
          await services.transact(peer.name, ({ tx }) => tx.peers.note(peer.name, { pools_here }))
        await applyNegotiationDeadlines(services)
        const isPlanned = await planOffers(services, peer.name, planningBatches)
        return {
          value: await services.transact(peer.name, (write) => serveFeed(write, peer, message, isPlanned)),
        }
      },
    }),
  ]
}

/** Makes a route for paired peers alone, under the same checks of rate, replay and authority as their messages. */
function paired(
  services: Uses<'store' | 'writeContext' | 'settings' | 'authorizer' | 'refusals' | 'backlog' | 'log'>,
  path: string,
  { action, step, decide, answer }: Paired,
): Route {
  return callRoute(services, path, async (call) => {
    const { caller, credentials, digest } = call
    const known = caller && (await identifyCaller(services.store, caller))
    if (known?.peer === undefined) return refuseRequest(services, { action, digest }, notPaired)

    const sender = { ...known, presented: await verifyCredentials(services, credentials, digest) }
    const request = { sender, action, digest, steps: step?.(call) }
    const decided = await decideRequest(services, request, async (write) => ({
      refusal: await decide?.(write, call),
    }))
    if (decided.refusal) return { refusal: decided.refusal, record: decided.record }
    return { ...(await answer(call, known.peer)), record: decided.record }
  })
}
