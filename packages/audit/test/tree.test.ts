import fc from 'fast-check'
import { expect, test } from 'vitest'
import { sha256 } from '../src/index.ts'
import { leafHash, RunningRoot } from '../src/merkle/hashing.ts'
import { openMerkleTree } from '../src/merkle/tree.ts'
import { verifyInclusion } from '../src/merkle/verify.ts'
import { compareWithNaiveTree, sizeAndIndex, verifyConsistency } from './compare-trees.ts'
import { entryStorage, naiveTree } from './naive-tree.ts'

const epoch = 'e'
const entries = Array.from({ length: 1100 }, (_, index) => `entry ${index}`)
const naive = naiveTree(entries)
const at = (size) => ({ size, root: naive.root(size) })
const fresh = () => entryStorage((index) => entries[index])

test("the roots of Certificate Transparency's test entries", async () => {
  const hex = [
    '',
    '00',
    '10',
    '2021',
    '3031',
    '40414243',
    '5051525354555657',
    '606162636465666768696a6b6c6d6e6f',
  ]
  const tree = openMerkleTree(
    entryStorage((index) => Buffer.from(hex[index], 'hex').toString()),
    { epoch, size: 8 },
  )
  const rootHex = async (size) => Buffer.from(await tree.root(size), 'base64url').toString('hex')
  expect(await rootHex(0)).toBe('e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855')
  expect(await rootHex(3)).toBe('aeb6bcfe274b70a14fb067a5e5578264db0fa9b51af5e0ba159158f329e06e77')
  expect(await rootHex(8)).toBe('5dc9da79a70659a9ad559cb701ded9a2ab9d823aad2f4960cfe370eff4604328')
})

test('roots and proofs are those of the naive tree, whatever was saved before', async () => {
  await compareWithNaiveTree(entries, [1, 2, 255, 256, 257, 512, 1024, 1100])
})

test('a running root is the root at every size', () => {
  const running = new RunningRoot()
  for (let size = 1; size <= 130; size++) {
    running.add(leafHash(entries[size - 1]))
    expect(running.root).toBe(naive.root(size))
  }
})

test('a proof with a hash changed, dropped or added fails, as does one for anything else', () => {
  const other = sha256('other')
  const spoiled = (proof) => [
    ...proof.flatMap((hash, step) => [
      proof.with(step, other),
      proof.with(step, hash.slice(1)),
      proof.toSpliced(step, 1),
    ]),
    [...proof, other],
    [other, ...proof],
    proof.join(),
    null,
  ]
  fc.assert(
    fc.property(sizeAndIndex(fc.integer({ min: 1, max: 70 })), ([size, index]) => {
      const [entry, tree, old] = [entries[index], at(size), at(index + 1)]
      const [inclusion, consistency] = [naive.inclusion(index, size), naive.consistency(old.size, size)]
      expect([
        ...spoiled(inclusion).map((proof) => verifyInclusion(entry, index, proof, tree)),
        ...[index + 1, index - 1, index + 0.5].map((wrong) => verifyInclusion(entry, wrong, inclusion, tree)),
        verifyInclusion('other', index, inclusion, tree),
        verifyInclusion(entry, index, inclusion, { size, root: other }),
        ...spoiled(consistency).map((proof) => verifyConsistency(old, tree, proof)),
        verifyConsistency({ ...old, root: other }, tree, consistency),
        verifyConsistency(old, { size, root: other }, consistency),
        verifyConsistency({ ...old, size: 0 }, tree, consistency),
        verifyConsistency({ ...old, size: size + 1 }, tree, consistency),
      ]).not.toContain(true)
    }),
    { seed: 2, numRuns: 200 },
  )
})

test('a gap among the saved subtrees is filled in again', async () => {
  const storage = fresh()
  await openMerkleTree(storage, { epoch, size: 1100 }).root()
  const gappy = {
    ...storage,
    subtrees: async (...range) => (await storage.subtrees(...range)).toSpliced(1, 1).reverse(),
  }
  expect(await openMerkleTree(gappy, { epoch, size: 1100 }).root()).toBe(naive.root(1100))
})

test('no root is given over missing records or a damaged subtree', async () => {
  const short = { ...fresh(), records: async () => ['one'] }
  const damaged = { ...fresh(), subtrees: async () => [{ index: 0, hash: 'x' }] }
  for (const storage of [short, damaged])
    await expect(openMerkleTree(storage, { epoch, size: 256 }).root()).rejects.toMatchObject({
      code: 'corrupt_log',
    })
})

test('what lies outside the tree is refused', async () => {
  const tree = openMerkleTree(fresh(), { epoch, size: 5 })
  for (const ask of [
    () => tree.root(6),
    () => tree.inclusionProof(5),
    () => tree.inclusionProof(Number.NaN),
    () => tree.consistencyProof(0),
  ])
    await expect(ask()).rejects.toMatchObject({ code: 'out_of_range' })
})
