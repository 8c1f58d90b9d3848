import type { RecordClaims } from './definitions.ts'
import type { AuditLimits } from './limits.ts'

const ENDINGS = ['completed', 'absorbed', 'failed', 'handed_over', 'lapsed']
const UNBROKEN: State[] = ['kept', 'handed_over', 'open']

type State = 'kept' | 'handed_over' | 'open' | 'late' | 'lapsed' | 'never_started' | 'never_ended'

interface Unended {
  id: string
  line: number
  deadlineMs: number
  isStarted: boolean
}

export interface Judgement {
  promises: Record<State, number>
  broken: number
  /** The first that were found. `line` is where the promise was made. */
  broken_promises: { id: string; state: State; line: number; deadline_ms: number }[]
}

/** Judges promises as their records pass, and remembers only those that have not ended (AUDIT-PROMISE-3, 4). */
export class PromiseJudge {
  readonly #limits: AuditLimits
  readonly #unended = new Map<string, Unended>()
  readonly #judgement: Judgement = {
    promises: { kept: 0, handed_over: 0, open: 0, late: 0, lapsed: 0, never_started: 0, never_ended: 0 },
    broken: 0,
    broken_promises: [],
  }

  constructor(limits: AuditLimits) {
    this.#limits = limits
  }

  add({ commitment, outcome, time_ms }: RecordClaims, line: number): void {
    if (!commitment) return
    const { id, deadline_ms, operator } = commitment
    const binds = outcome === 'admitted' || (outcome === 'resumed' && operator !== undefined)
    if (binds && deadline_ms !== undefined && !this.#unended.has(id)) this.#open(id, deadline_ms, line)

    const promise = this.#unended.get(id)
    if (!promise) return
    if (outcome === 'started' || outcome === 'resumed') promise.isStarted = true
    if (!ENDINGS.includes(outcome)) return
    this.#unended.delete(id)
    if (outcome === 'lapsed') this.#settle(promise, 'lapsed')
    else if (time_ms > promise.deadlineMs) this.#settle(promise, 'late')
    else this.#settle(promise, outcome === 'handed_over' ? outcome : 'kept')
  }

  finish(nowMs: number): Judgement {
    for (const promise of this.#unended.values()) {
      if (nowMs <= promise.deadlineMs) this.#settle(promise, 'open')
      else this.#settle(promise, promise.isStarted ? 'never_ended' : 'never_started')
    }
    this.#unended.clear()
    return this.#judgement
  }

  #open(slicedId: string, deadlineMs: number, line: number): void {
    const limit = this.#limits.unendedPromises
    if (this.#unended.size >= limit) {
      throw new Error(`more than ${limit} promises are unended at line ${line}, which is too many to judge`)
    }
    // A slice would keep the text of its whole record in memory.
    const id = Buffer.from(slicedId).toString()
    this.#unended.set(id, { id, line, deadlineMs, isStarted: false })
  }

  #settle({ id, line, deadlineMs }: Unended, state: State): void {
    this.#judgement.promises[state]++
    if (UNBROKEN.includes(state)) return
    if (++this.#judgement.broken > this.#limits.listedBrokenPromises) return
    this.#judgement.broken_promises.push({ id, state, line, deadline_ms: deadlineMs })
  }
}
