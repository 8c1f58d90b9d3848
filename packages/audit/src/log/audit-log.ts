import { A2AError } from '@a2a/core'
import type { Identity } from '@a2a/crypto'
import { type ExportOptions, exportLog } from '../export/write.ts'
import type { Checkpoint } from '../proofs/checkpoint.ts'
import type { Inclusion } from '../proofs/proof-file.ts'
import { checkpointOf, proveConsistency, proveInclusion, type WitnessUpdate } from '../proofs/prove.ts'
import { decisionProblem } from '../record/claims.ts'
import { readRecord } from '../record/read.ts'
import { checkSigner, headAfter, newEpoch, newLogReason, sealRecords } from '../record/seal.ts'
import type { AuditRecord, Decision, Head } from '../record/types.ts'
import { type AuditStorage, maxBatchRecords } from '../storage/append.ts'
import { type EpochSize, readPage } from '../storage/log-storage.ts'
import { memoryStorage } from '../storage/memory.ts'

export type AuditLogOptions = {
  identity: Identity
  /** The default storage is in memory. The log closes it, also if it fails to open. */
  storage?: AuditStorage
  /** The clock gives milliseconds since 1970. */
  now?: () => number
  /** Opens a new epoch with this reason. Give `restored` once after a restore, which the log cannot notice itself. */
  restart?: string
}

export type AuditLog = {
  /**
   * Resolves once the record is stored. Calls that come together share one write.
   *
   * @throws A2AError `invalid_decision`, `log_closed`, or whatever the storage throws.
   */
  record(decision: Decision): Promise<AuditRecord>
  checkpoint(at?: Partial<EpochSize>): Promise<Checkpoint>
  /** A record's `claims` will do as the argument. */
  proveInclusion(at: { seq: number } & Partial<EpochSize>): Promise<Inclusion>
  proveConsistency(kept?: EpochSize): Promise<WitnessUpdate>
  export(options?: Omit<ExportOptions, 'nowMs'>): AsyncGenerator<string>
  /** Stores what is waiting, and closes the storage. */
  close(): Promise<void>
}

type Waiting = { decision: Decision; resolve(record: AuditRecord): void; reject(error: unknown): void }

/** @throws A2AError `stale_key` if the storage holds another identity's log, or one signed since a later rotation. */
export async function createAuditLog(options: AuditLogOptions): Promise<AuditLog> {
  const { identity, storage = memoryStorage(), now = Date.now, restart } = options
  const parts = { storage, identity }
  const waiting: Waiting[] = []
  /** The head is unknown while a write is under way, and after one that failed: it may have been stored all the same. */
  let head: Head | undefined
  let writing: Promise<void> | undefined
  let latestBatch: Promise<unknown> = Promise.resolve()
  let isClosed = false

  async function append(onto: Head, decisions: Decision[]): Promise<AuditRecord[]> {
    head = undefined
    const sealed = await sealRecords(onto, decisions, identity, now())
    await storage.append(sealed.records)
    head = sealed.head
    return sealed.records
  }

  async function writeBatch(batch: Waiting[]): Promise<void> {
    try {
      const onto = head ?? (await storedHead(storage))
      if (!onto) throw new A2AError('log_changed', 'the storage has lost its records; open the log again')
      const records = await append(
        onto,
        batch.map(({ decision }) => decision),
      )
      for (const [index, record] of records.entries()) batch[index]?.resolve(record)
    } catch (error) {
      for (const { reject } of batch) reject(error)
    }
  }

  async function writeAll(): Promise<void> {
    while (waiting.length > 0) {
      latestBatch = writeBatch(waiting.splice(0, maxBatchRecords))
      await latestBatch
    }
    writing = undefined
  }

  try {
    head = await storedHead(storage)
    if (head) checkSigner(head, identity)
    if (!head || restart !== undefined) {
      const opened = newEpoch({
        reason: restart ?? newLogReason,
        previous: head && (await checkpointOf(parts)),
      })
      await append(opened.head, [opened.opening])
    }
  } catch (error) {
    await storage.close?.()
    throw error
  }

  return {
    record: (decision) =>
      new Promise((resolve, reject) => {
        if (isClosed) throw new A2AError('log_closed', 'the audit log is closed')
        const problem =
          decisionProblem(decision) ?? (decision.outcome === 'epoch_opened' && 'the log opens epochs itself')
        if (problem) throw new A2AError('invalid_decision', `this cannot be recorded: ${problem}`)
        // The caller may change its object before the batch is sealed.
        waiting.push({ decision: structuredClone(decision), resolve, reject })
        writing ??= Promise.resolve().then(writeAll)
      }),
    checkpoint: (at) => checkpointOf(parts, at),
    proveInclusion: (at) => proveInclusion(parts, at),
    proveConsistency: (kept) => proveConsistency(parts, kept),
    async *export(options) {
      const nowMs = now()
      // A batch that was stamped before this time has to be in the export, or a promise that it keeps looks overdue.
      await latestBatch
      yield* exportLog(parts, { ...options, nowMs })
    },
    async close() {
      isClosed = true
      await writing
      await storage.close?.()
    },
  }
}

async function storedHead(storage: AuditStorage): Promise<Head | undefined> {
  const last = (await storage.epochs()).at(-1)
  if (!last) return undefined
  const record = readRecord((await readPage(storage, last.epoch, last.size - 1, last.size))[0])
  if (!record) throw new A2AError('corrupt_log', `the last record of epoch ${last.epoch} cannot be read`)
  return headAfter(record)
}
