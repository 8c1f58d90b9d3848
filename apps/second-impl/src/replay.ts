import { digest } from './digest.ts'
import type { JsonObject } from './json.ts'
import { secondsOf } from './timestamp.ts'

/** Step 8: admits each nonce once, for as long as its timestamp is inside the window. */
export class ReplayGuard {
  readonly #window: number
  readonly #capacity: number
  readonly #expiries = new Map<string, number>()
  #sweptSecond: number | undefined

  constructor(windowSeconds: number, capacity: number) {
    this.#window = windowSeconds
    this.#capacity = capacity
  }

  /** Spends the message's nonce, or gives the reason why not. `now` is in seconds. */
  admit(message: JsonObject, now: number): string | undefined {
    const nonce = message.get('nonce') ?? null
    const timestamp = message.get('timestamp') ?? null
    if (nonce === null || timestamp === null) {
      return 'replay_or_stale: nonce and timestamp required when replay window is enabled'
    }
    if (typeof nonce !== 'string' || nonce === '') return 'replay_or_stale: missing or empty nonce'
    const sent = secondsOf(timestamp)
    if (sent === undefined) return 'replay_or_stale: missing or unparsable timestamp'
    if (!Number.isFinite(sent)) return 'replay_or_stale: invalid timestamp'
    if (Math.abs(sent - now) > this.#window) return 'replay_or_stale: timestamp outside window'

    const name = digest(nonce)
    const expiry = this.#expiries.get(name)
    if (expiry !== undefined && expiry >= now) return 'replay_or_stale: duplicate nonce'
    if (!this.#makeRoom(now)) return 'overloaded: the nonce table is full'
    this.#expiries.set(name, sent + this.#window)
    return undefined
  }

  #makeRoom(now: number): boolean {
    if (this.#expiries.size < this.#capacity) return true
    // A sweep reads the whole table, so a flood gets one a second, which is what Retry-After asks for.
    if (this.#sweptSecond === Math.floor(now)) return false
    this.#sweptSecond = Math.floor(now)
    for (const [name, expiry] of this.#expiries) if (expiry < now) this.#expiries.delete(name)
    return this.#expiries.size < this.#capacity
  }
}
