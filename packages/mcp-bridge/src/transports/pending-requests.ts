import { EventEmitter, once } from 'node:events'

/** A stopping server waits this long for the calls in progress. */
export const stopGraceMs = 2000

export class PendingRequests<Request> {
  readonly #requests = new Set<Request>()
  readonly #events = new EventEmitter()

  add(request: Request): void {
    this.#requests.add(request)
  }

  delete(request: Request): void {
    this.#requests.delete(request)
    if (this.#requests.size === 0) this.#release()
  }

  /** Resolves once no request is pending, or the time is up. */
  async drained(timeoutMs: number): Promise<void> {
    if (this.#requests.size === 0) return
    const timer = setTimeout(() => this.#release(), timeoutMs)
    await once(this.#events, 'drained')
    clearTimeout(timer)
  }

  #release(): void {
    this.#requests.clear()
    this.#events.emit('drained')
  }
}
