import type { Fault } from '../fault.ts'
import type { IssuerKeys } from '../keys.ts'
import { type ParsedJws, signerFaultAsync } from '../signed-claims.ts'
import type { LineFault } from './epoch-check.ts'

const batchSize = 128

/** Checks signatures on the thread pool while later lines are read, and reports in the order of the lines. */
export class SignatureQueue {
  readonly #keys: IssuerKeys
  readonly #pending: { line: number; verdict: Promise<Fault | undefined> }[] = []

  constructor(keys: IssuerKeys) {
    this.#keys = keys
  }

  add(jws: ParsedJws<{ issuer: string }>, line: number): void {
    this.#pending.push({ line, verdict: signerFaultAsync(jws, this.#keys) })
  }

  /** With two batches in flight, the pool has work while the older one is waited for. */
  get isFull(): boolean {
    return this.#pending.length >= 2 * batchSize
  }

  /** Returns the first fault in the oldest batch, or in all that is pending. */
  async settle(extent: 'batch' | 'all'): Promise<LineFault | undefined> {
    const count = extent === 'all' ? this.#pending.length : batchSize
    for (const { line, verdict } of this.#pending.splice(0, count)) {
      const fault = await verdict
      if (fault) return { ...fault, line }
    }
    return undefined
  }
}
