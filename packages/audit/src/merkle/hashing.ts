// The prefixes of RFC 9162, section 2.1.1, keep a leaf from passing as a node.
import { sha256 } from '../hash.ts'

export const emptyRoot = (): string => sha256('')

export const leafHash = (entry: string): string => sha256(`\0${entry}`)

const node = Buffer.alloc(65, 1)

/** Both must be whole hashes: a short one would leave bytes of the last call in place. */
export function nodeHash(left: string, right: string): string {
  node.write(left, 1, 32, 'base64url')
  node.write(right, 33, 32, 'base64url')
  return sha256(node)
}

/** Holds the root of a tree that grows leaf by leaf, in logarithmic memory. */
export class RunningRoot {
  #size = 0
  /** These are the roots of the complete subtrees, largest first. */
  readonly #peaks: string[] = []

  add(leaf: string): void {
    let peak = leaf
    for (let size = this.#size++; size % 2 === 1; size = (size - 1) / 2) {
      peak = nodeHash(this.#peaks.pop() as string, peak)
    }
    this.#peaks.push(peak)
  }

  get root(): string {
    return this.#size === 0 ? emptyRoot() : this.#peaks.reduceRight((right, left) => nodeHash(left, right))
  }
}
