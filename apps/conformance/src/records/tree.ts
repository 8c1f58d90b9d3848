import { hash } from 'node:crypto'

/** A checkpoint fixes a tree by its size and root. */
export type Tree = { size: number; root: Buffer }

const hashOf = (prefix: number, ...parts: Buffer[]) =>
  hash('sha256', Buffer.concat([Buffer.of(prefix), ...parts]), 'buffer')

/**
 * Walks down to the last of the first `count` leaves, until `hasArrived`. It gives, from the bottom up,
 * whether each sibling on the way is a left one.
 */
function descend(count: number, size: number, hasArrived: (from: number, to: number) => boolean): boolean[] {
  const areLeft: boolean[] = []
  for (let [from, to] = [0, size]; !hasArrived(from, to); ) {
    const middle = from + 2 ** ((to - from - 1).toString(2).length - 1)
    areLeft.unshift(count > middle)
    if (count > middle) from = middle
    else to = middle
  }
  return areLeft
}

const climb = (start: Buffer, siblings: Buffer[], areLeft: boolean[]) =>
  siblings.reduce(
    (value, sibling, level) => (areLeft[level] ? hashOf(1, sibling, value) : hashOf(1, value, sibling)),
    start,
  )

/** Verifies an inclusion proof (AUDIT-TREE-2). */
export function provesInclusion(leaf: string, index: number, proof: Buffer[], tree: Tree): boolean {
  if (index >= tree.size) return false
  const areLeft = descend(index + 1, tree.size, (from, to) => to - from === 1)
  return (
    proof.length === areLeft.length && climb(hashOf(0, Buffer.from(leaf)), proof, areLeft).equals(tree.root)
  )
}

/** Verifies a consistency proof (AUDIT-TREE-3). */
export function provesConsistency(older: Tree, proof: Buffer[], newer: Tree): boolean {
  if (older.size > newer.size) return false
  const areLeft = descend(older.size, newer.size, (_from, to) => to === older.size)
  const [start, ...siblings] = areLeft.includes(true) ? proof : [older.root, ...proof]
  if (start === undefined || siblings.length !== areLeft.length) return false
  const leftOnes = siblings.filter((_, level) => areLeft[level])
  return (
    climb(start, leftOnes, areLeft.filter(Boolean)).equals(older.root) &&
    climb(start, siblings, areLeft).equals(newer.root)
  )
}
