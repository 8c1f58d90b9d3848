import { decode, sha256 } from './bytes.ts'

// Hashes cross this module's edge in base64url.

const LEAF = Buffer.of(0)
const NODE = Buffer.of(1)

type Side = 'left' | 'right'

const join = (left: Buffer, right: Buffer): Buffer => sha256(NODE, left, right)

/** A tree that keeps only the roots of its full subtrees, one for each 1 bit of its size (AUDIT-TREE-1). */
export class GrowingTree {
  /** By height. */
  readonly #peaks: (Buffer | undefined)[] = []

  add(leaf: string): void {
    let carry = sha256(LEAF, leaf)
    let height = 0
    for (let peak = this.#peaks[0]; peak; peak = this.#peaks[++height]) {
      carry = join(peak, carry)
      this.#peaks[height] = undefined
    }
    this.#peaks[height] = carry
  }

  /** Undefined while there is no leaf. */
  root(): string | undefined {
    let root: Buffer | undefined
    for (const peak of this.#peaks) if (peak) root = root ? join(peak, root) : peak
    return root?.toString('base64url')
  }
}

/** The root that an inclusion proof leads to, if any (AUDIT-TREE-2, AUDIT-TREE-4). */
export function rootOfInclusion(
  leaf: string,
  index: number,
  size: number,
  proof: string[],
): string | undefined {
  if (index >= size) return undefined
  const { sides } = descend(index, size, (start, end) => end - start === 1)
  return climb(sha256(LEAF, leaf), sides, proof)
}

/** The two roots that a consistency proof leads to, if any (AUDIT-TREE-3, AUDIT-TREE-4). */
export function rootsOfConsistency(
  old: { size: number; root: string },
  size: number,
  proof: string[],
): [old: string, grown: string] | undefined {
  if (old.size < 1 || old.size > size) return undefined
  const { sides, start } = descend(old.size - 1, size, (_start, end) => end === old.size)
  const [first = '', ...siblings] = start === 0 ? [old.root, ...proof] : proof
  const seed = bytesOf(first)
  if (!seed) return undefined
  const lefts = siblings.filter((_, at) => sides[at] === 'left')
  const oldRoot = climb(
    seed,
    sides.filter((side) => side === 'left'),
    lefts,
  )
  const newRoot = climb(seed, sides, siblings)
  return oldRoot && newRoot ? [oldRoot, newRoot] : undefined
}

/** Walks from the root towards a leaf. Gives the sides of the siblings passed, lowest first, and where it stopped. */
function descend(index: number, size: number, isThere: (start: number, end: number) => boolean) {
  const sides: Side[] = []
  let [start, end] = [0, size]
  while (!isThere(start, end)) {
    // Sizes go up to 2^53 - 1, past what shifts can hold and Math.log2 can tell apart.
    let half = 1
    while (half * 2 < end - start) half *= 2
    const isInLeftHalf = index < start + half
    sides.unshift(isInLeftHalf ? 'right' : 'left')
    if (isInLeftHalf) end = start + half
    else start += half
  }
  return { sides, start }
}

function climb(seed: Buffer, sides: Side[], siblings: string[]): string | undefined {
  if (siblings.length !== sides.length) return undefined
  let value = seed
  for (const [at, text] of siblings.entries()) {
    const sibling = bytesOf(text)
    if (!sibling) return undefined
    value = sides[at] === 'left' ? join(sibling, value) : join(value, sibling)
  }
  return value.toString('base64url')
}

function bytesOf(hash: string): Buffer | undefined {
  const bytes = decode(hash, 'base64url')
  return bytes?.length === 32 ? bytes : undefined
}
