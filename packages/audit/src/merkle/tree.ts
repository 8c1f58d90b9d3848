import { checkRange } from '../check-range.ts'
import type { EpochSize, LogStorage } from '../storage/log-storage.ts'
import { emptyRoot, nodeHash } from './hashing.ts'
import { consistencyPath, inclusionPath, leftCount, type Range } from './paths.ts'
import { subtreeReader } from './tiles.ts'

/** Each method throws A2AError `out_of_range`, or `corrupt_log` if the storage lacks a record. */
export type MerkleTree = {
  /** Returns the root at the tree's own size, or at an earlier one. */
  root(size?: number): Promise<string>
  inclusionProof(seq: number): Promise<string[]>
  consistencyProof(oldSize: number): Promise<string[]>
}

/** Returns the tree over the first `size` records of an epoch. It holds a bounded cache, so keep it for many proofs. */
export function openMerkleTree(storage: LogStorage, { epoch, size }: EpochSize): MerkleTree {
  checkRange('size', size, 0)
  const subtree = subtreeReader(storage, { epoch, size })

  async function hashOf({ from, to }: Range): Promise<string> {
    const count = to - from
    const left = leftCount(count)
    if (count === 1 || count === left * 2) return subtree(Math.round(Math.log2(count)), from / count)
    return nodeHash(await hashOf({ from, to: from + left }), await hashOf({ from: from + left, to }))
  }

  async function hashesOf(ranges: Range[]): Promise<string[]> {
    const hashes: string[] = []
    // They are read in turn, so that each finds the tiles that the one before has loaded.
    for (const range of ranges) hashes.push(await hashOf(range))
    return hashes
  }

  return {
    async root(to = size) {
      checkRange('size', to, 0, size)
      return to === 0 ? emptyRoot() : hashOf({ from: 0, to })
    },
    async inclusionProof(seq) {
      checkRange('seq', seq, 0, size - 1)
      return hashesOf(inclusionPath(seq, size))
    },
    async consistencyProof(oldSize) {
      checkRange('the old size', oldSize, 1, size)
      const { start, siblings } = consistencyPath(oldSize, size)
      return hashesOf(start ? [start, ...siblings] : siblings)
    },
  }
}
