import { randomBytes } from 'node:crypto'
import { hostname } from 'node:os'
import type { KnownPeer } from '@a2a/absorption-store'
import {
  A2AError,
  isA2AError,
  isJsonObject,
  type JsonObject,
  type Refusal,
  type RequestSigner,
} from '@a2a/core'
import { continuesChain } from '@a2a/crypto'
import { isLoopbackHost, messageUrl, normalizeBaseUrl } from '@a2a/transport-http'
import { actors } from '../../context/actors.ts'
import { defaultCallOptions } from '../../context/defaults.ts'
import { dayMs, isoTime } from '../../context/durations.ts'
import { maxPageItems } from '../../context/limits.ts'
import { requireValidName } from '../../context/peer-names.ts'
import type { OutboundServices, ReadContext, Uses, WriteContext } from '../../context/services.ts'
import { requireKnownOptions, requireOption } from '../../context/validate.ts'
import { paths } from '../../context/wire.ts'
import { applyTrustChange } from '../../model/lessons/trust.ts'
import { agreementEndedNotice, endedEarlyWith } from '../../model/peers/ended-agreements.ts'
import { resumeRemovedPeer } from '../../model/peers/known-peers.ts'
import { type Card, ownCard, readCard } from '../../model/peers/profile.ts'
import { decodeInviteCode, encodeInviteCode } from './invite-code.ts'
import { freeName, requireFreeName } from './names.ts'
import {
  checkSettings,
  type PeerSettings,
  type PeerSummary,
  pairingOptionNames,
  peerSummaryOf,
  shareRuleOf,
  withSettings,
} from './peer-settings.ts'

export type PairingTerms = Pick<PeerSettings, 'trust' | 'trustRecorded' | 'shareRule'> & {
  /** The other peer gets this name here. */
  name?: string
}

export type InviteOptions = PairingTerms & {
  /** The other peer reaches this one at this address. The default is `publicUrl`. */
  url?: string
  /** Lets `url` be plain HTTP beyond loopback, where the code's secret and every lesson travel unencrypted. */
  allowHttp?: boolean
  /** The default is 86,400. */
  expiresInSeconds?: number
}

export type Invitation = { id: string; code: string; expires_at: string }

export type JoinOptions = PairingTerms & {
  /** The other peer is asked to call this one by this name. The default is this machine's name. */
  as?: string
}

const inviteOptionNames = {
  ...pairingOptionNames,
  name: true,
  url: true,
  allowHttp: true,
  expiresInSeconds: true,
}

/** The code pins this peer's key, and with it its own TLS certificate. It pairs one other peer, once. Whoever holds it can use it. */
export async function invite(
  services: Uses<'transact' | 'keyring' | 'settings'>,
  options: InviteOptions = {},
): Promise<Invitation> {
  const {
    url = services.settings.publicUrl ?? '',
    expiresInSeconds = defaultCallOptions.invite.expiresInSeconds,
  } = options
  const { trust = 'review', trustRecorded, name, shareRule } = options
  requireKnownOptions('', options, inviteOptionNames)
  requireOption(url !== '', 'url', 'given, since there is no publicUrl')
  requireOption(
    expiresInSeconds > 0 && expiresInSeconds * 1000 <= 366 * dayMs,
    "an invite's life",
    'above zero and at most a year',
  )
  const { protocol, hostname: host } = new URL(normalizeBaseUrl(url, 'public'))
  if (host === '0.0.0.0' || host === '[::]') {
    const advice = "give this machine's name or its address on the network"
    throw new A2AError('invalid_url', `${host} is an address to listen on, and leads no peer here; ${advice}`)
  }
  const is_remote = !isLoopbackHost(host)
  if (protocol === 'http:' && is_remote && options.allowHttp !== true) {
    const advice =
      'use https://, which needs no certificate, or else give --allow-http (allowHttp in a program)'
    throw new A2AError('invalid_url', `plain HTTP would send lessons to ${host} unencrypted; ${advice}`)
  }
  checkSettings({ trust, trustRecorded, shareRule })
  if (name !== undefined) requireValidName(name)

  const secret = randomBytes(16).toString('base64url')
  const claims = { url, key: services.keyring.current().fingerprint, secret }
  return services.transact(actors.local, async (write) => {
    const { tx, audit, nowMs } = write
    if (name !== undefined) await requireFreeName(write, name)
    const expires_at_ms = Math.ceil(nowMs + expiresInSeconds * 1000)
    const expires_at = isoTime(expires_at_ms)
    // An expired invite is kept for a while, so that a latecomer is told that the code expired and not that it is unknown.
    await tx.invites.forgetExpired(nowMs - 30 * dayMs)
    const share_rule = shareRuleOf(shareRule)
    const id = await tx.invites.put(secret, {
      url,
      trust,
      trust_recorded: trustRecorded,
      name,
      share_rule,
      expires_at_ms,
      is_remote,
    })
    await tx.events.append({
      ...audit,
      kind: 'invite_issued',
      detail: { name, invite: id, trust, expires_at },
    })
    return { id, code: encodeInviteCode(claims), expires_at }
  })
}

/** Answers a peer that joins. A request that fails changes nothing, as anyone can send one. */
export async function redeemInvite(
  services: Uses<'transact'>,
  request: JsonObject,
  caller: RequestSigner | undefined,
): Promise<{ value: JsonObject } | { refusal: Refusal }> {
  const refused = (detail: string) => ({ refusal: { code: 'invalid_invite', detail } as const })
  const card = readCard(request.card)
  const { secret } = request
  if (!caller || card?.signer.text !== caller.keys)
    return refused('the request and its profile must be signed with one key')
  if (typeof secret !== 'string') return refused('the request holds no secret')

  return services.transact(actors.local, async (write) => {
    const { tx, nowMs } = write
    const { fingerprint } = card.signer
    const [offered, known] = [await tx.invites.get(secret), await tx.peers.withFingerprint(fingerprint)]
    if (offered === undefined) return refused('this peer did not issue that code')
    if (!continuesChain(card.signer, known?.keys)) return refused('the key that signed has been retired')

    // The first reply may have been lost, so the peer that redeemed a code may ask again.
    const isRepeat = offered.redeemed_by === fingerprint && known?.is_removed === false
    if (!isRepeat) {
      if (offered.redeemed_by !== undefined)
        return refused('the code has been used already; ask for a new one')
      if (offered.is_cancelled) return refused('the code was cancelled; ask for a new one')
      if (nowMs >= offered.expires_at_ms) return refused('the code has expired; ask for a new one')
      if (!known && offered.name !== undefined && (await tx.peers.get(offered.name)))
        return refused('the name that goes with the code has been given to another; ask for a new one')
      await tx.invites.put(secret, { ...offered, redeemed_by: fingerprint })
      const settings = {
        trust: offered.trust,
        trustRecorded: offered.trust_recorded,
        shareRule: offered.share_rule,
      }
      const naming =
        offered.name === undefined
          ? { name: await freeName(write, request.name), is_self_named: true }
          : { name: offered.name }
      await pair(write, card, { relation: 'invited', naming, settings })
    }
    // A peer that was removed would else show its agreements as in force until it next syncs.
    const ended = known ? (await endedEarlyWith(tx, known.name)).slice(0, maxPageItems) : []
    const notices = ended.map(({ state }) => agreementEndedNotice(state))
    return { value: { card: ownCard(write), ...(notices.length > 0 && { ended: notices }) } }
  })
}

/** Redeems another peer's code. This peer needs no address of its own. `ended` are that peer's notices of agreements that are over. */
export async function join(
  services: OutboundServices,
  code: string,
  options: JoinOptions = {},
): Promise<{ peer: PeerSummary; ended: JsonObject[] }> {
  requireKnownOptions('', options, { ...pairingOptionNames, name: true, as: true })
  const { name, as = hostname(), trust, trustRecorded, shareRule } = options
  const { url, key, secret } = decodeInviteCode(code)
  const settings = { trust, trustRecorded, shareRule, url }
  checkSettings(settings)
  if (name !== undefined) requireValidName(name)
  if (key === services.keyring.current().fingerprint)
    throw new A2AError(
      'invalid_invite',
      'this peer made that code itself; use it in the home of the peer that should join',
    )
  // The name is checked before the code is spent.
  await requireNameForHost(services.view(), { url, key }, name)

  const knownKeys = (await services.store.peers.withFingerprint(key))?.keys
  const pairing = { identity: services.keyring.current, audience: key, knownKeys }
  const reply = await services.client
    .call(url, paths.pair, { secret, name: as, card: ownCard(services.view()) }, { pairing })
    .catch((error: unknown) => {
      if (!isA2AError(error, 'transport_failure')) throw error
      const advice = 'the code is still good until it expires, so join again once that peer can be reached'
      throw new A2AError(error.code, `${error.message}; ${advice}`, { cause: error })
    })
  const card = readCard(reply.card)
  if (card?.signer.fingerprint !== key)
    throw new A2AError('protocol_violation', `${url} did not answer with its signed profile`)

  return services.transact(actors.local, async (write) => {
    await requireNameForHost(write, { url, key }, name)
    const naming = { name: name ?? (await freeName(write, nameFor(url))) }
    const peer = await peerSummaryOf(write, await pair(write, card, { relation: 'joined', naming, settings }))
    return {
      peer,
      ended: Array.isArray(reply.ended) ? reply.ended.slice(0, maxPageItems).filter(isJsonObject) : [],
    }
  })
}

/** The default name comes from the address in the code, which is its issuer's choice. */
async function requireNameForHost(
  view: ReadContext,
  { url, key }: { url: string; key: string },
  name?: string,
): Promise<void> {
  if (name !== undefined) return requireFreeName(view, name, key)
  const { read, settings } = view
  const suggested = nameFor(url)
  if (!settings.namedPeers.has(suggested)) return
  if ((await read.peers.withFingerprint(key)) || (await read.peers.get(suggested))) return
  throw new A2AError(
    'name_needed',
    `there are rules for a peer called ${suggested}; give that name if they are meant for this one, and else another`,
  )
}

type NewPairing = {
  relation: KnownPeer['relation']
  naming: Pick<KnownPeer, 'name' | 'is_self_named'>
  settings: PeerSettings
}

/** A peer that was here before keeps its name, since its lessons carry it, and none of its standing if it was removed. */
async function pair(
  write: WriteContext,
  card: Card,
  { relation, naming, settings }: NewPairing,
): Promise<KnownPeer> {
  const { fingerprint, text: keys } = card.signer
  const known = await write.tx.peers.withFingerprint(fingerprint)
  const { name, is_self_named } = known ?? naming
  const before: KnownPeer =
    known && !known.is_removed ? known : { name, is_self_named, relation, trust: 'review', is_removed: false }
  const identity = { fingerprint, keys, profile: card.profile, card: card.text }
  const paired = { ...before, relation: relation === 'invited' ? relation : before.relation, ...identity }
  const peer = withSettings(paired, settings)
  const detail = { relation, trust: peer.trust }
  await write.tx.peers.put(peer, { ...write.audit, kind: 'peer_paired', detail })
  if (known) await applyTrustChange(write, known, peer)
  if (known?.is_removed) await resumeRemovedPeer(write, peer.name)
  return peer
}

function nameFor(url: string): string {
  const [label = ''] = messageUrl(url).hostname.split('.')
  return /^[a-z]/.test(label) && label !== 'localhost' ? label : 'hub'
}
