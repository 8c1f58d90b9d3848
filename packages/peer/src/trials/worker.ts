import type { Trial } from '@a2a/absorption-store'
import type { Evaluator } from '@a2a/gate'
import { findLesson } from '../lessons/lookup.ts'
import type { Lesson } from '../lessons/staleness.ts'
import { actors, change, type Parts, viewOf } from '../parts.ts'
import { conductTrial } from './conduct.ts'
import { requestTrial } from './schedule.ts'

/** How long the trials of a process that was killed wait before another may take them. */
const leaseMs = 6000
const renewEveryMs = leaseMs / 4

/** Other processes queue and decide trials too, and only the store tells of that. */
const pollEveryMs = 500

/** Runs stored trials, a bounded number at a time. */
export class TrialWorker {
  readonly #parts: Parts
  readonly #evaluator: Evaluator
  readonly #running = new Map<number, Promise<void>>()
  readonly #waiters = new Set<() => void>()
  readonly #stopping = new AbortController()
  readonly #poll: NodeJS.Timeout
  #claiming: Promise<void> = Promise.resolve()
  #isClaimDue = false

  constructor(parts: Parts, evaluator: Evaluator) {
    this.#parts = parts
    this.#evaluator = evaluator
    this.#poll = setInterval(() => this.#wake(), pollEveryMs).unref()
    this.#wake()
  }

  /** The lesson once its trial has ended, or as it stands when `waitMs` is up. Any number of callers can wait. */
  async decisionOn(lesson: Lesson, waitMs: number): Promise<Lesson> {
    if (lesson.status !== 'isolated') return lesson
    const { store, now } = this.#parts
    const deadline = performance.now() + waitMs
    this.#wake()

    for (;;) {
      const trial = (await store.trials.ofLesson(lesson.delta_id)).at(-1)
      const remainingMs = deadline - performance.now()
      const mayEndInTime =
        (trial?.state === 'running' || trial?.state === 'queued') &&
        remainingMs > Math.max(0, Date.parse(trial.scheduled_at) - now())
      if (!mayEndInTime || this.#stopping.signal.aborted)
        return findLesson(viewOf(this.#parts), lesson.delta_id)
      await this.#anyTrialEnds(Math.min(remainingMs, pollEveryMs))
    }
  }

  /** Resolves once no trial is due or running here, and says whether there was any. */
  async runDue(): Promise<boolean> {
    let hasRun = false
    for (;;) {
      this.#wake()
      await this.#claiming
      if (this.#running.size === 0) return hasRun
      hasRun = true
      await Promise.race(this.#running.values())
    }
  }

  /** Tries one lesson now, ahead of the queue. It is claimed as it is queued, so no other worker's evaluator decides it. */
  async tryNow(id: string): Promise<Lesson> {
    const { lesson, trial } = await change(this.#parts, actors.local, async (request) => {
      const { tx, cause } = request
      const found = await findLesson(request, id)
      const trialId = await requestTrial(request, found)
      const trial = this.#running.has(trialId) ? undefined : await tx.trials.claim(trialId, leaseMs, cause)
      return { lesson: await findLesson(request, found.delta_id), trial }
    })
    if (trial) this.#start(trial)
    return this.decisionOn(lesson, Number.POSITIVE_INFINITY)
  }

  /** Interrupts the running trials and hands them back, for the next start to take up. */
  async stop(): Promise<void> {
    clearInterval(this.#poll)
    this.#stopping.abort()
    await this.#claiming
    await Promise.all(this.#running.values())
    this.#notify()
  }

  /** Claims run one after another, and calls that come meanwhile share the next. */
  #wake(): void {
    if (this.#isClaimDue) return
    this.#isClaimDue = true
    this.#claiming = this.#claiming.then(() => {
      this.#isClaimDue = false
      return this.#claim().catch((err: unknown) => this.#parts.log.error({ err }, 'could not start a trial'))
    })
  }

  async #claim(): Promise<void> {
    const { store, settings, now } = this.#parts
    const hasRoom = () => this.#running.size < settings.trials.concurrency && !this.#stopping.signal.aborted
    if (!settings.trials.runsQueue || !hasRoom()) return

    for (const { id } of await store.trials.claimable(now(), settings.trials.concurrency)) {
      if (!hasRoom() || this.#running.has(id)) continue
      const trial = await change(this.#parts, actors.gate, ({ tx, cause }) =>
        tx.trials.claim(id, leaseMs, cause),
      )
      if (trial) this.#start(trial)
    }
  }

  #start(trial: Trial): void {
    const run = this.#run(trial).finally(() => {
      this.#running.delete(trial.id)
      this.#notify()
      this.#wake()
    })
    this.#running.set(trial.id, run)
  }

  async #run(trial: Trial): Promise<void> {
    const { store, now, log } = this.#parts
    const report = (err: unknown) => log.error({ err, delta_id: trial.delta_id }, 'could not run a trial')
    const leaseLost = new AbortController()
    const renewal = setInterval(() => {
      store
        .write((tx) => tx.trials.renew(trial, now() + leaseMs))
        .then((isHeld) => isHeld || leaseLost.abort(), report)
    }, renewEveryMs)

    const signal = AbortSignal.any([this.#stopping.signal, leaseLost.signal])
    try {
      await conductTrial(this.#parts, this.#evaluator, trial, signal)
    } catch (error) {
      // After a fault the lease is left to run out, which spaces the attempts and counts them.
      if (!signal.aborted) report(error)
      else
        await change(this.#parts, actors.gate, ({ tx, cause }) => tx.trials.release(trial, cause)).catch(
          report,
        )
    } finally {
      clearInterval(renewal)
    }
  }

  #anyTrialEnds(timeoutMs: number): Promise<void> {
    return new Promise((resolve) => {
      const done = () => {
        clearTimeout(timer)
        this.#waiters.delete(done)
        resolve()
      }
      const timer = setTimeout(done, timeoutMs)
      this.#waiters.add(done)
    })
  }

  #notify(): void {
    for (const waiter of this.#waiters) waiter()
  }
}
