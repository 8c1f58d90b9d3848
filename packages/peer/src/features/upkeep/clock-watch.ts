/** A clock has to stay ahead for this long before anything is deleted on its word. */
const probationMs = 10 * 60_000

/** Smaller steps are a time service at its ordinary work. */
const minJumpMs = 5000

/** Holds the wall clock against one that never jumps. */
export class ClockWatch {
  readonly #now: () => number
  readonly #elapsedMs: () => number
  /** Holds how far the wall clock was ahead of the other, in the readings of the probation, oldest first. */
  #leads: { atMs: number; leadMs: number }[] = []

  constructor(now: () => number, elapsedMs = () => performance.now()) {
    this.#now = now
    this.#elapsedMs = elapsedMs
  }

  /** `steadyMs` is the time, less any recent jump forward. `jumpMs` is the jump since the last reading, or 0. */
  read(): { steadyMs: number; jumpMs: number } {
    const atMs = this.#elapsedMs()
    const leadMs = this.#now() - atMs
    const stepMs = leadMs - (this.#leads.at(-1)?.leadMs ?? leadMs)
    this.#leads = [...this.#leads.filter((reading) => atMs - reading.atMs < probationMs), { atMs, leadMs }]
    return {
      steadyMs: Math.round(atMs + Math.min(...this.#leads.map((reading) => reading.leadMs))),
      jumpMs: Math.abs(stepMs) < minJumpMs ? 0 : Math.round(stepMs),
    }
  }
}
