import { A2AError } from '@a2a/core'

export type EpochSize = { epoch: string; size: number }

/** `hash` is the root of the `index`th run of 2^height records. */
export type Subtree = { index: number; hash: string }

/**
 * Checkpoints, proofs and exports need only this much of a store. Ranges include `from` and leave out `to`, and are at
 * most 256 long. Only committed records may show.
 */
export type LogStorage = {
  /** Lists every epoch that has a record, oldest first. */
  epochs(): Promise<EpochSize[]>
  /** Returns the JWS texts in order of `seq`. */
  records(epoch: string, from: number, to: number): Promise<string[]>
  /** Returns the saved subtrees in any order. `height` is 8, 16, 24 and so on. Missing ones are worked out again. */
  subtrees(epoch: string, height: number, from: number, to: number): Promise<Subtree[]>
  /** A subtree's hash never changes, so one that is already there is skipped. */
  saveSubtrees(epoch: string, height: number, subtrees: Subtree[]): Promise<void>
}

export const pageSize = 256

/** @throws A2AError `corrupt_log` unless every record is there. A root over a gap would be a fork of our own. */
export async function readPage(
  storage: LogStorage,
  epoch: string,
  from: number,
  to: number,
): Promise<string[]> {
  const records = await storage.records(epoch, from, to)
  if (records.length === to - from) return records
  throw new A2AError('corrupt_log', `epoch ${epoch} has ${records.length} records from ${from} to ${to - 1}`)
}

export async function* readEpoch(storage: LogStorage, { epoch, size }: EpochSize): AsyncGenerator<string> {
  for (let from = 0; from < size; from += pageSize) {
    yield* await readPage(storage, epoch, from, Math.min(from + pageSize, size))
  }
}
