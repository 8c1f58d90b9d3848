import type { RandomisedEvidence } from '@a2a/peer'

/** Counts the coins as the agents saw them, to be compared with what the peer counted. */
export class Tally {
  #served = 0
  #withheld = 0
  #hasCoinChanged = false

  get episodes(): number {
    return this.#served + this.#withheld
  }

  /** Takes one run. However often it met the failure, it had one coin. */
  add(shown: boolean[]): void {
    if (shown[0]) this.#served++
    else this.#withheld++
    if (new Set(shown).size > 1) this.#hasCoinChanged = true
  }

  agreesWith(evidence: RandomisedEvidence | null | undefined): boolean {
    const { served = 0, withheld = 0 } = evidence ?? {}
    return !this.#hasCoinChanged && served === this.#served && withheld === this.#withheld
  }
}
