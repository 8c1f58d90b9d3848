import type { TreeHead } from './definitions.ts'
import { fail } from './fault.ts'
import type { SignedRecord } from './jws.ts'
import type { RecordLine } from './lines.ts'
import { GrowingTree, rootOfInclusion } from './tree.ts'

/** The tree that a filtered record's proof speaks of. */
interface Proven {
  line: number
  size: number
  root: string
}

/** Ties an epoch's records to one another and to its checkpoint, in memory that does not grow with them. */
export class Epoch {
  readonly id: string
  readonly #tree = new GrowingTree()
  #last: SignedRecord | undefined
  #firstProven: Proven | undefined
  #firstDissentLine: number | undefined

  constructor(id: string) {
    this.id = id
  }

  /** Steps 13 and 14 for a record's line. */
  add(record: SignedRecord, line: RecordLine): void {
    if (line.proof) this.#addProven(record, line)
    else this.#addChained(record)
    this.#last = record
  }

  #addChained({ jws, claims: { seq, prev } }: SignedRecord): void {
    const due = this.#size()
    if (seq !== due) fail('broken_chain', `the record has seq ${seq}, where ${due} is due`)
    if (prev !== this.#last?.hash) fail('broken_chain', "the record's prev is not the hash of the one before")
    this.#tree.add(jws)
  }

  #addProven(
    { jws, claims: { seq } }: SignedRecord,
    { line, size, proof }: RecordLine & { proof: string[] },
  ): void {
    if (seq < this.#size())
      fail('broken_chain', `the record's seq, ${seq}, is not above that of the one before`)
    const root =
      rootOfInclusion(jws, seq, size, proof) ??
      fail('bad_proof', `it is no proof for seq ${seq} at size ${size}`)
    this.#firstProven ??= { line, size, root }
    if (!isSameTree(this.#firstProven, { size, root })) this.#firstDissentLine ??= line
  }

  /** Steps 10 to 12 for a checkpoint's line. */
  close(head: TreeHead): void {
    if (head.epoch !== this.id)
      fail('epoch_mismatch', `the checkpoint is of epoch ${head.epoch}, not ${this.id}`)
    const first = this.#firstProven
    if (first) {
      const line = isSameTree(first, head) ? this.#firstDissentLine : first.line
      if (line) fail('bad_proof', "the record's size and proof do not lead to its epoch's checkpoint", line)
    } else if (head.size !== this.#size()) {
      fail(
        'checkpoint_mismatch',
        `the checkpoint counts ${head.size} records, but its epoch has ${this.#size()}`,
      )
    } else if (head.root !== this.#tree.root()) {
      fail('checkpoint_mismatch', "the checkpoint's root is not that of its epoch's records")
    }
  }

  /** As far as the records so far show. */
  #size(): number {
    return this.#last ? this.#last.claims.seq + 1 : 0
  }
}

export const isSameTree = (a: Omit<TreeHead, 'epoch'>, b: Omit<TreeHead, 'epoch'>): boolean =>
  a.size === b.size && a.root === b.root
