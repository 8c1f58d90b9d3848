import { A2AError } from '@a2a/core'
import type { Identity } from '@a2a/crypto'
import { checkRange } from '../check-range.ts'
import { openMerkleTree } from '../merkle/tree.ts'
import { type EpochSize, type LogStorage, readPage } from '../storage/log-storage.ts'
import { type Checkpoint, signCheckpoint } from './checkpoint.ts'
import type { Inclusion } from './proof-file.ts'

/** The functions that take one throw A2AError `empty_log`, `unknown_epoch`, `out_of_range` or `corrupt_log`. */
export type SignedLog = { storage: LogStorage; identity: Identity }

/** A log tells a witness this. It is plain JSON, to be sent as it is. */
export type WitnessUpdate = {
  checkpoint: string
  /** The proof leads from the kept size to this checkpoint, or to the end of the kept epoch if this is a later one. */
  proof?: string[]
  /** This is the log's own root at the kept size. Where the proof leaves that out, it is what can show a fork. */
  old_root?: string
  /** This is the first record of the checkpoint's epoch, if that is not the kept one. */
  opening?: string
  /** This proves that `opening` is under the checkpoint. */
  opening_proof?: string[]
}

/** Signs a checkpoint of the latest epoch at its current size, unless told otherwise. */
export async function checkpointOf(
  { storage, identity }: SignedLog,
  at: Partial<EpochSize> = {},
): Promise<Checkpoint> {
  const place = locate(await listEpochs(storage), at)
  return signCheckpoint({ ...place, root: await openMerkleTree(storage, place).root() }, identity)
}

export async function proveInclusion(
  { storage, identity }: SignedLog,
  { seq, ...at }: { seq: number } & Partial<EpochSize>,
): Promise<Inclusion> {
  const place = locate(await listEpochs(storage), at)
  const tree = openMerkleTree(storage, place)
  const proof = await tree.inclusionProof(seq)
  return { seq, proof, checkpoint: signCheckpoint({ ...place, root: await tree.root() }, identity).note }
}

/**
 * Returns all that a witness needs to move on from the checkpoint that it keeps, if any. A witness that is several
 * epochs behind moves on by one at a time, so that each link is proven.
 */
export async function proveConsistency(
  { storage, identity }: SignedLog,
  kept?: EpochSize,
): Promise<WitnessUpdate> {
  const epochs = await listEpochs(storage)
  const keptIndex = epochs.findIndex(({ epoch }) => epoch === kept?.epoch)
  const held = epochs[keptIndex]
  const shown = (held && epochs[keptIndex + 1]) ?? locate(epochs, {})

  const tree = openMerkleTree(storage, shown)
  const update: WitnessUpdate = {
    checkpoint: signCheckpoint({ ...shown, root: await tree.root() }, identity).note,
  }
  if (kept && held !== shown) {
    update.opening = (await readPage(storage, shown.epoch, 0, 1))[0]
    update.opening_proof = await tree.inclusionProof(0)
  }
  if (kept && held && kept.size <= held.size) {
    const keptTree = held === shown ? tree : openMerkleTree(storage, held)
    update.proof = await keptTree.consistencyProof(kept.size)
    update.old_root = await keptTree.root(kept.size)
  }
  return update
}

export async function listEpochs(storage: LogStorage): Promise<EpochSize[]> {
  const epochs = await storage.epochs()
  if (epochs.length === 0) throw new A2AError('empty_log', 'the log has no records yet')
  return epochs
}

function locate(epochs: EpochSize[], { epoch, size }: Partial<EpochSize>): EpochSize {
  const found = epoch === undefined ? epochs.at(-1) : epochs.find((each) => each.epoch === epoch)
  if (!found) throw new A2AError('unknown_epoch', 'the log has no such epoch')
  if (size === undefined) return found
  checkRange('size', size, 1, found.size)
  return { epoch: found.epoch, size }
}
