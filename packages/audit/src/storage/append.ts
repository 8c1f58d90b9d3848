import { A2AError } from '@a2a/core'
import { headAfter } from '../record/seal.ts'
import type { AuditRecord, Head } from '../record/types.ts'
import type { LogStorage } from './log-storage.ts'

export type AuditStorage = LogStorage & {
  /** Resolves once the records are durable. Calls never overlap. It must refuse any that do not follow the last one stored. */
  append(records: AuditRecord[]): Promise<void>
  close?(): Promise<void>
}

export const maxBatchRecords = 1024

/** Tells whether a record comes next after `head`, or opens an epoch. */
export const follows = ({ claims }: AuditRecord, head: Head | undefined): boolean =>
  claims.seq === 0
    ? claims.epoch !== head?.epoch
    : claims.epoch === head?.epoch && claims.seq === head.size && claims.prev === head.prev

/** Returns the head after `records`. @throws A2AError `log_changed` unless they continue `head`. */
export function advance(head: Head | undefined, records: AuditRecord[]): Head | undefined {
  return records.reduce((before, record) => {
    if (follows(record, before)) return headAfter(record)
    throw new A2AError(
      'log_changed',
      'the records do not follow the last one stored: the log has another writer',
    )
  }, head)
}
