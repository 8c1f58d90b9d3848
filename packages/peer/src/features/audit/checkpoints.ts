import type { KnownPeer } from '@a2a/absorption-store'
import { judgeCheckpoint, proveConsistency, verifyCheckpoint } from '@a2a/audit'
import { isJsonObject, type JsonObject, type JsonValue } from '@a2a/core'
import { readKeyChain } from '@a2a/crypto'
import type { CallOptions } from '@a2a/transport-http'
import { recordMessage } from '../../context/record-message.ts'
import type { Uses, WriteContext } from '../../context/services.ts'
import { paths } from '../../context/wire.ts'
import { raiseAlarm } from '../../model/peers/log-alarms.ts'
import { startResend } from '../../model/peers/start-resend.ts'
import { checkRecordsIncluded, maxSampledRecords, proveRecordsIncluded } from './inclusion-proofs.ts'

const maxLeftEpochs = 16

/**
 * Each side learns which checkpoint the other keeps of it, and then proves that its log goes on from there.
 * It returns true if either has opened a new epoch since, so that the other now has things to send again.
 */
export async function exchangeCheckpoints(
  services: Uses<'store' | 'transact' | 'client' | 'keyring' | 'now'>,
  { name, url, log }: KnownPeer & { url: string },
  options: CallOptions,
): Promise<boolean> {
  const kept = log?.checkpoint
  const unchecked = { from: name, afterSeq: log?.records_checked_through }
  const sample = await services.store.keptRecords.list({
    ...unchecked,
    first: 'newest',
    limit: maxSampledRecords,
  })
  const records = sample.map(({ record }) => record)
  const reply = await services.client.call(url, paths.checkpoint, { kept: kept ?? null, records }, options)
  await services.transact(name, async (write) => {
    await checkLogContinues(write, kept, reply.update)
    await checkRecordsIncluded(write, sample, reply.inclusions)
  })

  const update = await updateFrom(services, reply.kept)
  if (update.checkpoint !== reply.kept)
    await services.client.call(url, paths.checkpoint, { since: reply.kept ?? null, update }, options)

  const keptByPeer = verifyCheckpoint(reply.kept, services.keyring.current())
  const ownEpoch = (await services.store.log.epochs()).at(-1)?.epoch
  const hasOwnRestarted = keptByPeer.ok && keptByPeer.checkpoint.epoch !== ownEpoch
  return hasOwnRestarted || (await services.store.peers.get(name))?.resend !== undefined
}

/** Answers a peer that runs `exchangeCheckpoints`. */
export async function answerCheckpoint(
  services: Uses<'store' | 'transact' | 'keyring' | 'now'>,
  peer: KnownPeer,
  request: JsonObject,
): Promise<JsonObject> {
  if (request.update === undefined) {
    const inclusions = await proveRecordsIncluded(services, request.records)
    const update = await updateFrom(services, request.kept)
    return { kept: peer.log?.checkpoint ?? null, update, inclusions }
  }
  const since = typeof request.since === 'string' ? request.since : undefined
  await services.transact(peer.name, (write) => checkLogContinues(write, since, request.update))
  return { ack: true }
}

async function updateFrom(
  { store, keyring, now }: Uses<'store' | 'keyring' | 'now'>,
  kept: JsonValue | undefined,
): Promise<JsonObject> {
  const identity = keyring.current()
  const verdict = verifyCheckpoint(kept, identity)
  const from = verdict.ok ? verdict.checkpoint : undefined
  // If we signed for more records than we have, this home was put back from a copy, and has to say so.
  const latest = (await store.log.epochs()).at(-1)
  const hasLostRecords =
    from?.kid === identity.current.id && from.epoch === latest?.epoch && from.size > latest.size
  await store.startLog(now(), { hasLostRecords })
  return proveConsistency({ storage: store.log, identity }, from)
}

/** `since` is the checkpoint that the update was made for. If another process has moved on from it, this one is stale. */
async function checkLogContinues(
  write: WriteContext,
  since: string | undefined,
  update: JsonValue | undefined,
): Promise<void> {
  const { tx, audit, nowMs } = write
  const peer = await tx.peers.get(audit.actor)
  const keys = peer?.keys === undefined ? undefined : readKeyChain(peer.keys)
  if (!peer || !keys || peer.log?.checkpoint !== since) return

  const judgement = judgeCheckpoint(since, isJsonObject(update) ? update : {}, keys)
  const log = { ...peer.log, checked_at_ms: nowMs }
  await tx.peers.note(peer.name, { log })
  switch (judgement.verdict) {
    case 'fork':
      return raiseAlarm(write, peer.name, 'fork', judgement.evidence)
    case 'shrunk':
      return raiseAlarm(write, peer.name, 'shrunk')
    case 'unproven':
    case 'invalid':
      return raiseAlarm(write, peer.name, 'unproven')
    case 'new_epoch': {
      const { left_epochs = [] } = log
      // Two logs are alive under one key.
      if (left_epochs.includes(judgement.checkpoint.epoch)) return raiseAlarm(write, peer.name, 'unproven')
      const left = verifyCheckpoint(since, keys)
      if (left.ok) log.left_epochs = [...left_epochs, left.checkpoint.epoch].slice(-maxLeftEpochs)
      log.restart = { at_ms: nowMs, lost_records: judgement.unacknowledged, last_checkpoint: since }
      await startResend(tx, peer.name, 'everything')
      await recordMessage(write, {
        kind: 'log_restarted',
        detail: { peer: peer.name, lost_records: judgement.unacknowledged },
        decision: { outcome: 'witnessed', reason: 'new_epoch', subject: judgement.opening.hash },
      })
    }
  }
  const alarm = log.alarm?.kind === 'fork' ? log.alarm : undefined
  await tx.peers.note(peer.name, { log: { ...log, alarm, checkpoint: judgement.checkpoint.note } })
}
