/** How long a server that is told to stop waits for the calls under way. */
export const stopGraceMs = 2000

/** The requests that a server has taken and not yet answered. */
export class Unanswered<Request> {
  readonly #requests = new Set<Request>()
  readonly #waiters = new Set<() => void>()

  add(request: Request): void {
    this.#requests.add(request)
  }

  delete(request: Request): void {
    this.#requests.delete(request)
    if (this.#requests.size === 0) this.#release()
  }

  /** Resolves once there are none, or the time is up. */
  async drained(timeoutMs: number): Promise<void> {
    if (this.#requests.size === 0) return
    await new Promise<void>((resolve) => {
      const timer = setTimeout(() => this.#release(), timeoutMs)
      this.#waiters.add(() => {
        clearTimeout(timer)
        resolve()
      })
    })
  }

  #release(): void {
    this.#requests.clear()
    for (const wake of this.#waiters) wake()
    this.#waiters.clear()
  }
}
