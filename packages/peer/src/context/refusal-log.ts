import type { NewEvent, Store } from '@a2a/absorption-store'
import { createRefusalFolder, type RefusalFolder } from '@a2a/audit'
import { abbreviate, formatRefusalReason, type Refusal } from '@a2a/core'
import { actors, type Requester } from './actors.ts'
import { hourMs } from './durations.ts'
import type { Limits } from './limits.ts'
import type { Logger } from './logger.ts'

/** Counts are signed soon after a flood begins, and ever more rarely while it lasts. */
const firstDelayMs = 1000
const maxDelayMs = 5 * 60_000

export type EventBody = Pick<NewEvent, 'kind' | 'detail' | 'decision' | 'deltaId'>

type Collaborators = { store: Store; log: Logger; now(): number }

type Counted = EventBody & { actor: string }

/** Every fault of a grant is `unauthorized` on the wire, while its signed record has the `exactCode`. */
export type ExactRefusal = Refusal & { exactCode?: string }

export function refusalEvent(refusal: ExactRefusal, packetRef?: string): EventBody {
  return {
    kind: 'refused',
    detail: { packet_ref: packetRef && abbreviate(packetRef), reason: formatRefusalReason(refusal) },
    decision: { outcome: 'deny', reason: refusal.exactCode ?? refusal.code },
  }
}

/** Keeps a flood out of the log: past its rate, an event is only counted, and the counts are signed. */
export class RefusalLog {
  readonly #services: Collaborators
  readonly #maxUnauthenticated: number
  #hour = { startMs: Number.NEGATIVE_INFINITY, unauthenticated: 0 }
  readonly #bySender = new Map<string, RefusalFolder>()
  readonly #unsigned: Counted[] = []
  #flushing = Promise.resolve()
  #timer: NodeJS.Timeout | undefined
  #delay = { ms: firstDelayMs, sinceMs: 0 }

  constructor(services: Collaborators, limits: Limits) {
    this.#services = services
    this.#maxUnauthenticated = limits.unauthenticatedRefusalsPerHour
  }

  /**
   * Records a refusal that anyone could have caused, such as a bad signature or a replay, and gives its record
   * unless it was folded. It never throws: the refusal stands even if the store is down.
   */
  async record(requester: Requester, refusal: ExactRefusal, packetRef?: string): Promise<string | undefined> {
    const { store, now, log } = this.#services
    const event = refusalEvent(refusal, packetRef)
    if (!this.spendUnauthenticatedRate()) {
      this.fold(actors.anonymous, event)
      return undefined
    }
    const audit = typeof requester === 'string' ? { actor: requester } : requester
    try {
      const { events } = await store.writeRecorded(
        (tx) => tx.events.append({ ...audit, ...event, atMs: now() }),
        { isRepeatable: true },
      )
      return events[0]?.record
    } catch (err) {
      log.error({ err }, 'could not record a refusal')
      this.fold(actors.anonymous, event)
      return undefined
    }
  }

  /** Returns false if strangers have had their records for this hour, so that the event has to be folded. */
  spendUnauthenticatedRate(): boolean {
    const nowMs = this.#services.now()
    // The distance counts in either direction, so that a clock set back does not hold an hour open.
    if (Math.abs(nowMs - this.#hour.startMs) >= hourMs) this.#hour = { startMs: nowMs, unauthenticated: 0 }
    return this.#hour.unauthenticated++ < this.#maxUnauthenticated
  }

  fold(sender: string, event: EventBody): void {
    const folder = this.#bySender.get(sender) ?? createRefusalFolder({ maxPerWindow: 0 })
    this.#bySender.set(sender, folder)
    folder.fold(reasonOf(event), this.#services.now())
    this.#schedule()
  }

  flush(): Promise<void> {
    this.#flushing = this.#flushing.then(() => this.#signCounts())
    return this.#flushing
  }

  async #signCounts(): Promise<void> {
    const { store, now, log } = this.#services
    clearTimeout(this.#timer)
    this.#timer = undefined
    // Those that a failed commit left go first, and the folders count on meanwhile, so an outage grows nothing.
    const isRetry = this.#unsigned.length > 0
    const events = isRetry ? this.#unsigned.splice(0) : this.#drain()
    if (events.length === 0) return
    try {
      await store.write(async (tx) => {
        for (const event of events)
          await tx.events.append({ ...event, atMs: now(), request: { action: 'any' } })
      })
    } catch (err) {
      log.error({ err }, 'could not record the counts of refusals')
      this.#unsigned.push(...events)
      this.#schedule()
      return
    }
    if (isRetry) await this.#signCounts()
  }

  #drain(): Counted[] {
    const folders = [...this.#bySender]
    this.#bySender.clear()
    return folders.flatMap(([actor, folder]) =>
      folder.drain().map(({ outcome, reason, count, span }) => ({
        kind: 'folded',
        actor,
        detail: { reason, count },
        decision: { outcome, reason, count, span },
      })),
    )
  }

  #schedule(): void {
    if (this.#timer) return
    const nowMs = performance.now()
    if (nowMs - this.#delay.sinceMs > hourMs) this.#delay = { ms: firstDelayMs, sinceMs: nowMs }
    this.#timer = setTimeout(() => this.flush(), this.#delay.ms).unref()
    this.#delay.ms = Math.min(this.#delay.ms * 2, maxDelayMs)
  }

  async close(): Promise<void> {
    await this.flush()
    clearTimeout(this.#timer)
  }
}

/** Stands in for the log in a transaction that may be run again. A rollback cannot undo what is counted in memory. */
export class PendingRefusals {
  readonly #log: RefusalLog
  /** A later run gets the answers that the first one got, and so does not spend the rate again. */
  readonly #wasWithinRate: boolean[] = []
  #timesAsked = 0
  #folded: [sender: string, event: EventBody][] = []

  constructor(log: RefusalLog) {
    this.#log = log
  }

  beginRun(): this {
    this.#timesAsked = 0
    this.#folded = []
    return this
  }

  spendUnauthenticatedRate(): boolean {
    const index = this.#timesAsked++
    this.#wasWithinRate[index] ??= this.#log.spendUnauthenticatedRate()
    return this.#wasWithinRate[index]
  }

  fold(sender: string, event: EventBody): void {
    this.#folded.push([sender, event])
  }

  commit(): void {
    for (const [sender, event] of this.#folded) this.#log.fold(sender, event)
  }
}

const reasonOf = ({ kind, decision }: EventBody): string => decision?.reason ?? kind
