import { A2AError } from '@a2a/core'
import type { PeerSettings, PeerSummary } from '@a2a/peer'
import type { CliCommand } from '../define-command.ts'
import { repeatable } from '../define-command.ts'
import { describeAlarm, describeHeld, describeRestart } from './describe-sync.ts'

export type PeerSettingsFlags = {
  trust?: 'review' | 'absorb'
  share?: boolean
  shareTag?: string[]
  shareRecorded?: boolean
}

/** Adds the options that an operator can set for a peer, however the two were paired. */
export const peerSettingsOptions = (command: CliCommand) =>
  command
    .choice('--trust <level>', 'with absorb, its lessons are used untested (default: review)', [
      'review',
      'absorb',
    ])
    .option('--share', 'share every lesson that you learn or import with it, earlier ones too')
    .option('--share-tag <tag>', 'share only those with this tag or target (repeatable)', repeatable)
    .option('--share-recorded', 'share those that a model recorded as well')
    .option('--no-share', 'share only what you name with "a2a share" (the default)')

export function peerSettingsFrom(flags: PeerSettingsFlags): Pick<PeerSettings, 'trust' | 'shareRule'> {
  const { trust, share, shareTag, shareRecorded } = flags
  const refinesRule = shareTag !== undefined || shareRecorded !== undefined
  if (share === false && refinesRule)
    throw new A2AError('usage', '--no-share cannot go with --share-tag or --share-recorded')
  if (share === false) return { trust, shareRule: null }
  return { trust, shareRule: share || refinesRule ? { tags: shareTag, recorded: shareRecorded } : undefined }
}

export function describePeer(peer: PeerSummary): string[] {
  const { name, relation, trust, url, fingerprint, share_rule, outbox, held = [], last_sync, log } = peer
  const scope = share_rule?.tags.length
    ? `your lessons tagged ${share_rule.tags.join(', ')}`
    : 'all your lessons'
  const sharing = share_rule
    ? `${scope}, ${share_rule.recorded ? 'with' : 'less'} those that a model recorded`
    : 'what you share by hand'
  return [
    `${name}  (${relation}; trust: ${trust})`,
    ...(log?.alarm ? [`  ${describeAlarm(log.alarm)}`] : []),
    ...(peer.is_self_named
      ? [`  name: its own choice; no rule for that name holds until "a2a peers confirm ${name}"`]
      : []),
    `  address: ${url ?? (fingerprint ? 'none; it pulls from you' : 'none')}`,
    `  key: ${fingerprint ?? 'a shared HMAC key'}`,
    `  gets: ${sharing}`,
    ...(outbox > 0 ? [`  waiting for it: ${outbox}`] : []),
    ...held.map((items) => `  ${describeHeld(items)}`),
    ...(log?.size === undefined ? [] : [`  log: ${log.size} records, checked at ${log.checked_at}`]),
    ...(log?.restart ? [`  ${describeRestart(log.restart)}`] : []),
    ...(last_sync
      ? [`  last sync: ${last_sync.at}${last_sync.error ? `, failed: ${last_sync.error}` : ''}`]
      : []),
  ]
}
