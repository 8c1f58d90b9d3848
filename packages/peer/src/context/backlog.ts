import { A2AError } from '@a2a/core'
import type { Limits } from './limits.ts'

export type BacklogSize = { requests: number; bytes: number }

/** Counts the requests that wait for the store. It is bounded, so that a slow store makes refusals and not a queue. */
export class Backlog {
  readonly #limits: Limits
  #requests = 0
  #bytes = 0

  constructor(limits: Limits) {
    this.#limits = limits
  }

  get waiting(): BacklogSize {
    return { requests: this.#requests, bytes: this.#bytes }
  }

  /** Gives the function that frees the place, which may be called twice. @throws A2AError `overloaded` */
  enter(bytes: number): () => void {
    const { waitingRequests, waitingBytes } = this.#limits
    if (this.#requests >= waitingRequests || (this.#requests > 0 && this.#bytes + bytes > waitingBytes))
      throw new A2AError(
        'overloaded',
        `${this.#requests} requests of ${this.#bytes} bytes wait for the store`,
      )
    this.#requests++
    this.#bytes += bytes
    let hasLeft = false
    return () => {
      if (hasLeft) return
      hasLeft = true
      this.#requests--
      this.#bytes -= bytes
    }
  }
}
