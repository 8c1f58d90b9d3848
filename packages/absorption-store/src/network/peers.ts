import { type AgentProfile, formatJson, type JsonObject, type ProtocolVersion } from '@a2a/core'
import type { EventWriter, NewEvent } from '../audit/events.ts'
import { selectJson, upsertRow } from '../sql/rows.ts'
import type { Sql, SqlValue } from '../sql/sql.ts'

/** From least to most: `review` leaves a peer's lessons to a trial or the operator, `field` puts them on probation, and `absorb` takes them untested. */
export const trustLevels = ['review', 'field', 'absorb'] as const
export type Trust = (typeof trustLevels)[number]

/** A share rule says which of this home's own lessons go to a peer without being shared one by one. */
export type ShareRule = {
  /** A lesson needs one of these tags or targets. An empty list allows every lesson. */
  tags: string[]
  /** If this is true, lessons that a model recorded are shared too. */
  recorded: boolean
}

/** This holds what we have seen of a peer's log. */
export type PeerLogState = {
  /** This is the latest checkpoint that was consistent with the earlier ones. */
  checkpoint?: string
  checked_at_ms?: number
  /** This says when the log last began a new epoch, and how many of the records that we had seen it lost. */
  restart?: { at_ms: number; lost_records: number; last_checkpoint?: string }
  /** The log has recently left these epochs, and must not come back to them. */
  left_epochs?: string[]
  /** We have looked in the log for our kept records up to this `seq`. */
  records_checked_through?: number
  /** The log contradicted itself. A `fork` is proven by `evidence`, and is never cleared. */
  alarm?: { kind: 'fork' | 'shrunk' | 'unproven'; at_ms: number; evidence?: JsonObject }
}

/** This tracks the items of a peer's feed that we refused for now, and left there. */
export type HeldFeedItems = {
  /** We have seen the feed up to this `seq`. */
  through: number
  retry_at_ms: number
  /** Each kind of refusal has one entry, with the ids of its first few packets. */
  causes: { code: string; reason: string; items: number; ids: string[] }[]
  /** These are digests of the later items that we accepted, in case the feed offers them again. */
  taken: string[]
}

export type KnownPeer = {
  /** We choose the name, and never give it to another peer. Lessons name their sender by it. */
  name: string
  /** This is true while the name is the peer's own choice, which the operator has not confirmed. */
  is_self_named?: boolean
  /** `invited` means that the peer redeemed our invite, and `joined` that we redeemed one of the peer's. */
  relation: 'invited' | 'joined' | 'added'
  trust: Trust
  /** The peer's lessons that a model recorded get this trust, if it is less than `trust`. */
  trust_recorded?: Trust
  /** This is what the probation of all its lessons together has proven. */
  field_verdict?: { verdict: 'gain' | 'harm'; at_ms: number }
  /** @internal The operator has set aside a verdict of harm, so only the lessons that came after this time count. */
  field_restarted_at_ms?: number
  /** The peer has said that it pools its episodes here. */
  pools_here?: boolean
  /** @internal */
  is_removed: boolean
  /** Only the operator sets the URL. Without one, the peer has to pull. */
  url?: string
  fingerprint?: string
  /** @internal This is the peer's key chain as we last saw it. */
  keys?: string
  /** @internal A peer that knows only the base protocol has this in place of a fingerprint. */
  shared_key?: string
  protocol?: ProtocolVersion
  share_rule?: ShareRule
  profile?: AgentProfile
  /** @internal This is the peer's signed profile, which can be shown to others. */
  card?: string
  /** @internal This says up to which event, and under which rules, the peer's offers have been worked out. */
  offers?: { basis: string; through: number }
  /** @internal This is set while we resend what the peer may have missed. `after` is the last `delta_id` done. */
  resend?: { after: string; scope: 'everything' | 'signed_here' }
  /** @internal */
  sync?: { at_ms?: number; next_at_ms: number; failures: number; error?: string; is_claimed?: boolean }
  /** @internal */
  hold?: HeldFeedItems
  /** @internal */
  log?: PeerLogState
}

export function peerReader(sql: Sql) {
  const select = (rest: string, ...values: SqlValue[]) =>
    selectJson<KnownPeer>(sql, `SELECT record FROM peers ${rest}`, ...values)

  return {
    get: async (name: string) => (await select('WHERE name = ?', name))[0],
    withFingerprint: async (fingerprint: string) => (await select('WHERE fingerprint = ?', fingerprint))[0],
    withSharedKeys: () => select('WHERE has_shared_key = 1 ORDER BY name'),
    /** Lists the peers by name, including the removed ones. */
    list: () => select('ORDER BY name'),
    /** Says whether any stored invite, used or not, asks a peer to call an address beyond loopback. */
    hasRemoteInvite: async () =>
      (await selectJson<{ is_remote?: boolean }>(sql, 'SELECT record FROM invites')).some(
        ({ is_remote }) => is_remote,
      ),
  }
}

export function peerWriter(sql: Sql, events: EventWriter) {
  const reader = peerReader(sql)

  function write(peer: KnownPeer) {
    const { name, fingerprint } = peer
    const has_shared_key = Number(peer.shared_key !== undefined)
    return upsertRow(sql, 'peers', { name }, { fingerprint, has_shared_key, record: formatJson(peer) })
  }

  return {
    ...reader,

    /** Adds or replaces a peer, and appends the event that says why. */
    async put(peer: KnownPeer, event: NewEvent) {
      await write(peer)
      await events.append({ ...event, detail: { peer: peer.name, ...event.detail } })
      return peer
    },

    /** Saves bookkeeping that decides nothing, and so appends no event. */
    async note(
      name: string,
      progress: Pick<KnownPeer, 'offers' | 'resend' | 'sync' | 'hold' | 'log' | 'pools_here'>,
    ) {
      const peer = await reader.get(name)
      if (peer) await write({ ...peer, ...progress })
    },
  }
}
