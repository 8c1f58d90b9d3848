import type { KnownPeer } from '@a2a/absorption-store'
import { type AuditRecord, readRecord, verifyRecordAsync } from '@a2a/audit'
import type { JsonValue } from '@a2a/core'
import { type KeyChain, readKeyChain } from '@a2a/crypto'
import { actors } from '../../context/actors.ts'
import { dayMs } from '../../context/durations.ts'
import type { Uses, WriteContext } from '../../context/services.ts'
import { raiseAlarm } from './log-alarms.ts'

/** Whose records they are: a peer's name or else an address, and the keys that sign them if we know any. */
export type RecordSource = { name: string; keys?: KeyChain }

/** Keeps the record that came with a reply. The request has had its answer, so a failure here is only logged. */
export async function storeReplyRecord(
  services: Uses<'transact' | 'log'>,
  source: RecordSource,
  record: string,
): Promise<void> {
  await services
    .transact(actors.local, (write) => storeReceivedRecords(write, source, [record]))
    .catch((err: unknown) => services.log.error({ err }, 'could not keep a record'))
}

/** Keeps those that a peer sent unasked, within its ration. */
export async function storePushedRecords(write: WriteContext, records: JsonValue | undefined): Promise<void> {
  const { tx, settings, audit } = write
  if (!Array.isArray(records)) return
  const counter = { name: 'kept', sender: audit.actor }
  for (const record of records) {
    if (
      (await tx.counters.increment(counter, audit.atMs, dayMs)) > settings.limits.keptRecordsPerSenderPerDay
    )
      return
    await storeReceivedRecords(write, { name: audit.actor }, [record])
  }
}

/** What does not verify is dropped. With no keys to verify by, a record is kept as it came, for a third party to judge. */
export async function storeReceivedRecords(
  write: WriteContext,
  source: RecordSource,
  records: JsonValue[],
): Promise<void> {
  const peer = await write.tx.peers.get(source.name)
  const keys = peer?.keys === undefined ? source.keys : readKeyChain(peer.keys)
  const checked = await Promise.all(records.map((text) => (keys ? verified(text, keys) : readRecord(text))))
  for (const record of checked) {
    if (record === undefined) continue
    if (peer && keys) await noticeRival(write, { peer, keys }, record)
    await write.tx.keptRecords.keep(source.name, record)
  }
}

async function verified(text: unknown, keys: KeyChain): Promise<AuditRecord | undefined> {
  const verdict = await verifyRecordAsync(text, keys)
  return verdict.ok ? verdict.record : undefined
}

/** Two records for one place in a log prove a fork, with no checkpoint needed. */
async function noticeRival(
  write: WriteContext,
  from: { peer: KnownPeer; keys: KeyChain },
  record: AuditRecord,
) {
  const rival = await verified(await write.tx.keptRecords.at(record.claims), from.keys)
  // Whoever stole a retired key could otherwise frame the peer.
  const isCurrent = ({ kid }: AuditRecord) => kid === from.keys.current.id
  if (rival && rival.hash !== record.hash && isCurrent(rival) && isCurrent(record))
    await raiseAlarm(write, from.peer.name, 'fork', { kept: rival.jws, logged: record.jws })
}
