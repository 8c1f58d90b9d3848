import fc from 'fast-check'
import { expect } from 'vitest'
import { openMerkleTree } from '../src/merkle/tree.ts'
import { rootsByConsistency, verifyInclusion } from '../src/merkle/verify.ts'
import { entryStorage, naiveTree } from './naive-tree.ts'

export const sizeAndIndex = (sizes) => sizes.chain((size) => fc.tuple(fc.constant(size), fc.nat(size - 1)))

/** Asks one storage for trees of many sizes, so that each finds what the others saved. */
export async function compareWithNaiveTree(entries, edgeSizes) {
  const naive = naiveTree(entries)
  const at = (size) => ({ size, root: naive.root(size) })
  const storage = entryStorage((index) => entries[index])
  const sizes = fc.oneof(fc.integer({ min: 1, max: entries.length }), fc.constantFrom(...edgeSizes))
  await fc.assert(
    fc.asyncProperty(sizeAndIndex(sizes), async ([size, index]) => {
      const tree = openMerkleTree(storage, { epoch: 'e', size })
      const inclusion = await tree.inclusionProof(index)
      const consistency = await tree.consistencyProof(index + 1)
      expect(await tree.root()).toBe(naive.root(size))
      expect(await tree.root(index + 1)).toBe(naive.root(index + 1))
      expect(inclusion).toEqual(naive.inclusion(index, size))
      expect(consistency).toEqual(naive.consistency(index + 1, size))
      expect(verifyInclusion(entries[index], index, inclusion, at(size))).toBe(true)
      expect(verifyConsistency(at(index + 1), at(size), consistency)).toBe(true)
    }),
    { seed: 1, numRuns: 120 },
  )

  // Once the subtrees are saved, a proof reads the record's own page and the last.
  storage.recordsRead = 0
  await openMerkleTree(storage, { epoch: 'e', size: entries.length }).inclusionProof(300)
  expect(storage.recordsRead).toBe(256 + (entries.length % 256))
}

/** Whether the proof leads to the roots of both trees. */
export function verifyConsistency(old, tree, proof) {
  const roots = rootsByConsistency(old, tree.size, proof)
  return roots !== undefined && roots.oldRoot === old.root && roots.root === tree.root
}
