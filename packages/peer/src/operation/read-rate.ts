import { sha256 } from '@a2a/audit'
import type { Refusal } from '@a2a/core'
import { minuteMs } from '../durations.ts'
import type { Sender } from '../receive/sender.ts'

/** Anyone can make up keys, so past this a new minute begins early. */
const maxRemembered = 100_000

/** The rate of the routes that only read. It is counted in memory, so that a read still needs no write. */
export class ReadRate {
  readonly #limit: number
  readonly #counts = new Map<string, number>()
  readonly #seen = new Set<string>()
  #startMs = 0

  constructor(limit: number) {
    this.#limit = limit
  }

  /** Repeats are counted apart, or whoever captured one request could use up its sender's rate. */
  spend({ name }: Sender, nonce: string | undefined, nowMs: number): Refusal | undefined {
    if (Math.abs(nowMs - this.#startMs) >= minuteMs || this.#seen.size >= maxRemembered) {
      this.#counts.clear()
      this.#seen.clear()
      this.#startMs = nowMs
    }
    const request = sha256(`${name} ${nonce}`)
    const counter = `${this.#seen.has(request) ? 'repeats' : 'reads'} ${name}`
    const count = this.#counts.get(counter) ?? 0
    if (count >= this.#limit) {
      const retryAfterSeconds = Math.ceil((this.#startMs + minuteMs - nowMs) / 1000)
      return { code: 'rate_limited', detail: `more than ${this.#limit} reads a minute`, retryAfterSeconds }
    }
    this.#counts.set(counter, count + 1)
    this.#seen.add(request)
    return undefined
  }
}
