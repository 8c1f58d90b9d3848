import type { PeerLogState } from '@a2a/absorption-store'
import { verifyCheckpoint } from '@a2a/audit'
import type { JsonObject } from '@a2a/core'
import { readKeyChain } from '@a2a/crypto'
import { isoTime } from '../../context/durations.ts'
import { recordMessage } from '../../context/record-message.ts'
import type { WriteContext } from '../../context/services.ts'

export type AuditLogAlarmKind = 'fork' | 'shrunk' | 'unproven'

export type PeerAuditLogStatus = {
  epoch?: string
  size?: number
  checkpoint?: string
  checked_at?: string
  /** `last_checkpoint` is its signed word for the records that it had before. */
  restart?: { at: string; lost_records: number; last_checkpoint?: string }
  alarm?: { kind: AuditLogAlarmKind; at: string; meaning: string; evidence?: JsonObject }
}

const meanings: Record<AuditLogAlarmKind, string> = {
  fork: 'it has signed two different histories',
  shrunk: 'its log is shorter than it was, and it has not opened a new epoch',
  unproven: 'it did not prove that its log continues the one that we saw',
}

/** Each kind is recorded once, and nothing replaces the proof of a fork. */
export async function raiseAlarm(
  write: WriteContext,
  name: string,
  kind: AuditLogAlarmKind,
  evidence?: JsonObject,
): Promise<void> {
  const { tx, audit } = write
  const peer = await tx.peers.get(name)
  const standing = peer?.log?.alarm?.kind
  if (peer === undefined || standing === 'fork' || standing === kind) return
  const log = { ...peer.log, alarm: { kind, at_ms: audit.atMs, evidence } }
  const decision = { outcome: 'witnessed', reason: kind }
  const event = { kind: `log_${kind}`, detail: { peer: name }, decision }
  // The lesser alarms clear, so a peer could raise them without end.
  if (kind === 'fork')
    return void (await tx.peers.put({ ...peer, log }, { ...audit, ...event, concerns: name }))
  await tx.peers.note(name, { log })
  await recordMessage(write, event)
}

export function logReportOf(log: PeerLogState, keys = ''): PeerAuditLogStatus {
  const { checkpoint, checked_at_ms, restart, alarm } = log
  const chain = readKeyChain(keys)
  const verdict = chain && verifyCheckpoint(checkpoint, chain)

  return {
    ...(verdict?.ok && { epoch: verdict.checkpoint.epoch, size: verdict.checkpoint.size, checkpoint }),
    checked_at: checked_at_ms === undefined ? undefined : isoTime(checked_at_ms),
    restart: restart && {
      at: isoTime(restart.at_ms),
      lost_records: restart.lost_records,
      last_checkpoint: restart.last_checkpoint,
    },
    alarm: alarm && {
      kind: alarm.kind,
      at: isoTime(alarm.at_ms),
      meaning: meanings[alarm.kind],
      evidence: alarm.evidence,
    },
  }
}
