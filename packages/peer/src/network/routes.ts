import type { KnownPeer } from '@a2a/absorption-store'
import type { Caller, JsonObject, Refusal } from '@a2a/core'
import { jwksOf } from '@a2a/crypto'
import type { Route, RouteReply } from '@a2a/transport-http'
import { passDeadlines } from '../negotiation/upkeep.ts'
import { change, type Parts, viewOf } from '../parts.ts'
import { readMessage, refusalForFailure } from '../receive/read-message.ts'
import { identifyCaller } from '../receive/sender.ts'
import { checkTraffic } from '../receive/traffic.ts'
import { introductionsFor } from './discovery.ts'
import { feedPage } from './feed.ts'
import { takeNotice } from './notices.ts'
import { planOffers } from './offers.ts'
import { redeemInvite } from './pairing.ts'
import { noteCard, ownCard, ownProfile } from './profile.ts'
import { paths } from './wire.ts'

/** How much backlog one request for the feed works through before it answers. */
const planningBatches = 5

type Answer<From> = (request: JsonObject, from: From) => Promise<RouteReply>

/** All that a peer serves beside the base protocol's one path. */
export function networkRoutes(parts: Parts): Route[] {
  return [
    document(paths.keys, () => jwksOf(parts.keyring.current())),
    document(paths.profile, () => ({ profile: ownProfile(viewOf(parts)), card: ownCard(viewOf(parts)) })),
    open(parts, paths.pair, (request, caller) => redeemInvite(parts, request, caller)),
    paired(parts, paths.introductions, async (request, peer) => ({
      value: await introductionsFor(viewOf(parts), peer, request),
    })),

    paired(parts, paths.notice, async (request, { name }) => {
      const refusal = await change(parts, name, (delivery) => takeNotice(delivery, request))
      return refusal ? { refusal } : { value: { ack: true } }
    }),

    paired(parts, paths.feed, async (request, peer) => {
      if (request.card !== peer.card)
        await change(parts, peer.name, (noting) => noteCard(noting, peer.name, request.card))
      await passDeadlines(parts)
      const isPlanned = await planOffers(parts, peer.name, planningBatches)
      return {
        value: await change(parts, peer.name, (serving) => feedPage(serving, peer, request, isPlanned)),
      }
    }),
  ]
}

function document(path: string, read: () => JsonObject): Route {
  return { method: 'GET', path, handle: async () => ({ value: read() }) }
}

function open(parts: Parts, path: string, answer: Answer<Caller | undefined>): Route {
  return {
    method: 'POST',
    path,
    async handle({ body, caller }) {
      const { message, refusal } = readMessage(body)
      if (refusal) return { refusal }
      return answer(message, caller).catch((error: unknown) => ({ refusal: refusalForFailure(parts, error) }))
    },
  }
}

const notPaired: Refusal = { code: 'bad_signature', detail: 'this peer has not paired with your key' }

/** For paired peers alone, under the same rate and replay checks as their messages. */
function paired(parts: Parts, path: string, answer: Answer<KnownPeer>): Route {
  return open(parts, path, async (request, caller) => {
    const sender = caller && (await identifyCaller(parts.store, caller))
    if (sender?.peer === undefined || sender.refusal) return { refusal: sender?.refusal ?? notPaired }
    const refusal = await change(parts, sender.name, (delivery) => checkTraffic(delivery, sender))
    return refusal ? { refusal } : answer(request, sender.peer)
  })
}
