// The subtrees of a proof follow RFC 9162, sections 2.1.3.1 and 2.1.4.1. Sizes can pass 2^32, so bit operators will not
// do.

/** A range includes the leaf `from`, and leaves out `to`. */
export type Range = { from: number; to: number }

export type Sibling = Range & { isLeft: boolean }

/** Returns how many of `count` leaves go to the left: the largest power of two below it. */
export function leftCount(count: number): number {
  let left = 1
  while (left * 2 < count) left *= 2
  return left
}

/** Goes down towards leaf `index` until `isThere`. The siblings come deepest first. */
function descend(size: number, index: number, isThere: (range: Range) => boolean) {
  const siblings: Sibling[] = []
  let reached: Range = { from: 0, to: size }
  while (!isThere(reached)) {
    const { from, to } = reached
    const middle = from + leftCount(to - from)
    const goesLeft = index < middle
    siblings.unshift(goesLeft ? { from: middle, to, isLeft: false } : { from, to: middle, isLeft: true })
    reached = goesLeft ? { from, to: middle } : { from: middle, to }
  }
  return { reached, siblings }
}

/** The caller must ensure that 0 <= index < size. */
export const inclusionPath = (index: number, size: number): Sibling[] =>
  descend(size, index, ({ from, to }) => to - from === 1).siblings

/** It needs 0 < oldSize <= size. There is no `start` if that would be the old tree itself, whose root the verifier has. */
export function consistencyPath(oldSize: number, size: number): { start?: Range; siblings: Sibling[] } {
  const { reached, siblings } = descend(size, oldSize - 1, ({ to }) => to === oldSize)
  return { start: reached.from > 0 ? reached : undefined, siblings }
}
