import { type KnownPeer, type ShareRule, type Trust, trustLevels } from '@a2a/absorption-store'
import type { ProtocolVersion } from '@a2a/core'
import { messageUrl } from '@a2a/transport-http'
import { isoTime } from '../../context/durations.ts'
import type { ReadContext, WriteContext } from '../../context/services.ts'
import { requireKnownOptions, requireOption } from '../../context/validate.ts'
import { applyTrustChange } from '../../model/lessons/trust.ts'
import { type HeldItems, heldItemsOf } from '../../model/peers/held-items.ts'
import { findPeer, replanOffers } from '../../model/peers/known-peers.ts'
import { logReportOf, type PeerAuditLogStatus } from '../../model/peers/log-alarms.ts'
import { poolsAt } from '../../model/peers/pooling.ts'

/** A summary shows a peer to front ends, and so holds no secret. */
export type PeerSummary = Pick<
  KnownPeer,
  | 'name'
  | 'is_self_named'
  | 'relation'
  | 'trust'
  | 'trust_recorded'
  | 'url'
  | 'fingerprint'
  | 'protocol'
  | 'share_rule'
  | 'profile'
> & {
  /** This is what the probation of all its lessons together has proven. */
  field_verdict?: 'gain' | 'harm'
  /** This is true if it gets the counts of our episodes. */
  gets_episode_counts?: boolean
  /** This many items wait to be pushed to the peer, or pulled by it. */
  outbox: number
  /** Lists what we have refused for now, and left in its feed. */
  held?: HeldItems[]
  last_sync?: { at: string; error?: string }
  /** Says what we have seen of its signed log. */
  log?: PeerAuditLogStatus
}

export type PeerSettings = {
  /** The default is `review`. */
  trust?: Trust
  /** Lowers the trust in those of its lessons that a model recorded, so that a hub can review or try them first. */
  trustRecorded?: Trust
  /** We push to this address and pull from it. `null` takes the address away. */
  url?: string | null
  /** `null` ends sharing by rule. */
  shareRule?: Partial<ShareRule> | null
  /** `0.3` leaves out what such a peer would refuse. */
  protocol?: ProtocolVersion
}

export async function peerSummaryOf(view: ReadContext, peer: KnownPeer): Promise<PeerSummary> {
  const { name, relation, trust, url, fingerprint, protocol, share_rule, profile, sync } = peer
  const last_sync = sync?.at_ms === undefined ? undefined : { at: isoTime(sync.at_ms), error: sync.error }
  return {
    name,
    is_self_named: peer.is_self_named,
    relation,
    trust,
    trust_recorded: peer.trust_recorded,
    field_verdict: peer.field_verdict?.verdict,
    // Only a peer that we call can be a hub, and a hub lists many that it does not.
    gets_episode_counts: (url !== undefined && (await poolsAt(view, name))) || undefined,
    url,
    fingerprint,
    protocol,
    share_rule,
    profile,
    outbox: await view.read.outbox.count(name),
    held: heldItemsOf(peer),
    last_sync,
    log: peer.log && logReportOf(peer.log, peer.keys),
  }
}

export const pairingOptionNames = { trust: true, trustRecorded: true, shareRule: true } as const
export const peerSettingNames: Record<keyof PeerSettings, true> = {
  ...pairingOptionNames,
  url: true,
  protocol: true,
}

/** @throws A2AError `invalid_option` or `invalid_url` */
export function checkSettings({ trust, trustRecorded, url, shareRule, protocol }: PeerSettings): void {
  requireKnownOptions('shareRule.', shareRule ?? {}, { tags: true, recorded: true })
  for (const [name, level] of Object.entries({ trust, trustRecorded }))
    requireOption(level === undefined || trustLevels.includes(level), name, 'review, field or absorb')
  requireOption(protocol === undefined || protocol === '0.3' || protocol === '0.4', 'protocol', '0.3 or 0.4')
  if (typeof url === 'string') messageUrl(url)
}

export const shareRuleOf = (rule: PeerSettings['shareRule']): ShareRule | undefined =>
  rule ? { tags: rule.tags ?? [], recorded: rule.recorded ?? false } : undefined

export function withSettings(peer: KnownPeer, settings: PeerSettings): KnownPeer {
  checkSettings(settings)
  const {
    trust = peer.trust,
    trustRecorded = peer.trust_recorded,
    url = peer.url,
    shareRule = peer.share_rule,
    protocol = peer.protocol,
  } = settings
  const overrulesHarm =
    peer.field_verdict?.verdict === 'harm' && (settings.trust ?? settings.trustRecorded) !== undefined
  // Whatever was mended, the next try need not wait out the backoff.
  return {
    ...peer,
    trust,
    trust_recorded: trustRecorded === 'absorb' ? undefined : trustRecorded,
    ...(overrulesHarm && { field_verdict: undefined, field_restarted_at_ms: peer.field_verdict?.at_ms }),
    url: url ?? undefined,
    share_rule: shareRuleOf(shareRule),
    protocol,
    offers: settings.shareRule === undefined ? peer.offers : undefined,
    sync: undefined,
  }
}

export async function updatePeer(
  write: WriteContext,
  name: string,
  settings: PeerSettings,
): Promise<PeerSummary> {
  requireKnownOptions('', settings, peerSettingNames)
  const before = await findPeer(write, name)
  const peer = withSettings(before, settings)
  await write.tx.peers.put(peer, { ...write.audit, kind: 'peer_changed', detail: { trust: peer.trust } })
  await applyTrustChange(write, before, peer)
  return peerSummaryOf(write, peer)
}

/** From now on the rules that name the peer hold for it, although it chose that name itself. */
export async function confirmName(write: WriteContext, name: string): Promise<PeerSummary> {
  const { is_self_named, ...peer } = await findPeer(write, name)
  if (is_self_named) {
    await write.tx.peers.put(peer, { ...write.audit, kind: 'peer_confirmed' })
    await replanOffers(write)
  }
  return peerSummaryOf(write, peer)
}
