// A log can be consistent with all of its checkpoints and still lack a record that it handed out.
import type { KeptRecord } from '@a2a/absorption-store'
import { judgeRecord, proveInclusion, readRecord, verifyCheckpoint, verifyRecord } from '@a2a/audit'
import { isJsonObject, type JsonValue } from '@a2a/core'
import { readKeyChain } from '@a2a/crypto'
import type { Uses, WriteContext } from '../../context/services.ts'
import { raiseAlarm } from '../../model/peers/log-alarms.ts'

export const maxSampledRecords = 8

/** Proves what our log holds in the place of each record, or gives `null`. Only a fork shows the asker anything new. */
export async function proveRecordsIncluded(
  { store, keyring, now }: Uses<'store' | 'keyring' | 'now'>,
  records: JsonValue | undefined,
): Promise<JsonValue[]> {
  const identity = keyring.current()
  const inclusions: JsonValue[] = []
  for (const text of Array.isArray(records) ? records.slice(0, maxSampledRecords) : []) {
    const verdict = verifyRecord(text, identity)
    // Whoever stole a retired key could otherwise read any record.
    const place = verdict.ok && verdict.record.kid === identity.current.id ? verdict.record.claims : undefined
    const epochs = place ? await store.log.epochs() : []
    const held = epochs.find(({ epoch }) => epoch === place?.epoch)
    if (place && held && place.seq < held.size) {
      const { epoch, seq } = place
      const [logged = ''] = await store.log.records(epoch, seq, seq + 1)
      const inclusion = await proveInclusion({ storage: store.log, identity }, { epoch, seq })
      inclusions.push({ ...inclusion, ...(logged !== text && { logged }) })
    } else {
      if (held && held === epochs.at(-1)) await store.startLog(now(), { hasLostRecords: true })
      inclusions.push(null)
    }
  }
  return inclusions
}

/** Raises an alarm if a peer's log lacks a sampled record. A peer that answers for none does not know of this check. */
export async function checkRecordsIncluded(
  write: WriteContext,
  sample: KeptRecord[],
  inclusions: JsonValue | undefined,
) {
  const { tx, audit } = write
  const peer = await tx.peers.get(audit.actor)
  const keys = readKeyChain(peer?.keys ?? '')
  const [newest] = sample
  if (!peer || !keys || !newest || !Array.isArray(inclusions)) return
  await tx.peers.note(peer.name, { log: { ...peer.log, records_checked_through: newest.seq } })

  const witnessed = verifyCheckpoint(peer.log?.checkpoint, keys)
  for (const [index, { record }] of sample.entries()) {
    const { kid, claims } = readRecord(record) ?? {}
    const answer = inclusions[index]
    const judgement = isJsonObject(answer) ? judgeRecord(record, answer, keys) : undefined
    // What an earlier epoch has lost was reported with its restart.
    const isOwed = kid === keys.current.id && witnessed.ok && claims?.epoch === witnessed.checkpoint.epoch
    if (judgement?.verdict === 'fork') await raiseAlarm(write, peer.name, 'fork', judgement.evidence)
    else if (isOwed && judgement?.verdict !== 'included') await raiseAlarm(write, peer.name, 'unproven')
  }
}
