import type { HeldFeedItems, KnownPeer } from '@a2a/absorption-store'
import { abbreviate, formatRefusalReason, type JsonObject, type Refusal } from '@a2a/core'
import { digestOf } from '@a2a/crypto'
import { refusalEvent } from '../../context/refusal-log.ts'
import type { Sender } from './sender.ts'

/** The longest that an item which was refused for now waits for its next try in the background. */
export const maxWaitMs = 5 * 60_000

const maxIdsListed = 5

/** Past this many, a feed that ignores `taken` has its oldest items taken again, which changes nothing. */
const maxTakenRemembered = 500

/** Items of a peer's feed that wait there for one reason. `ids` are those of the first few packets. */
export type HeldItems = { reason: string; items: number; ids: string[] }

export const heldItemsOf = ({ hold }: KnownPeer): HeldItems[] | undefined =>
  hold?.causes.map(({ code, ...held }) => held)

const codeOf = (refusal: Refusal): string => refusalEvent(refusal).decision?.reason ?? refusal.code

/** True if a pulled item meets a refusal that has been recorded, and told to its sender, before. */
export const isStillHeld = ({ heldFor }: Sender, refusal: Refusal): boolean =>
  heldFor?.includes(codeOf(refusal)) ?? false

/** The seq is not enough: a feed that was put back from a copy uses it again for something else. */
const markOf = ({ seq = 0, message = '', notice = null }: JsonObject): string =>
  digestOf([seq, message, notice]).slice(0, 12)

/** What one round of pulling leaves in a feed. Unless it retries the held items, it begins behind them. */
export class HeldItemTracker {
  readonly startsAfter: number
  readonly #before: HeldFeedItems | undefined
  readonly #nowMs: number
  #hold: HeldFeedItems | undefined

  constructor(before: HeldFeedItems | undefined, nowMs: number, retriesNow: boolean) {
    const waitMs = before ? before.retry_at_ms - nowMs : 0
    // A longer wait means that the clock was put back.
    this.#hold = !retriesNow && waitMs > 0 && waitMs <= maxWaitMs ? structuredClone(before) : undefined
    this.startsAfter = this.#hold?.through ?? 0
    this.#before = before
    this.#nowMs = nowMs
  }

  /** `undefined` while nothing is held. */
  get hold(): HeldFeedItems | undefined {
    return this.#hold
  }

  wasTaken(item: JsonObject): boolean {
    return this.#before?.taken.includes(markOf(item)) ?? false
  }

  /** The kinds of refusal that an item may have met already. */
  refusalsOf(seq: number): string[] | undefined {
    return this.#before && seq <= this.#before.through
      ? this.#before.causes.map(({ code }) => code)
      : undefined
  }

  noteTaken(seq: number, item: JsonObject): void {
    if (this.#hold === undefined) return
    this.#hold.through = seq
    if (this.#hold.taken.push(markOf(item)) > maxTakenRemembered) this.#hold.taken.shift()
  }

  noteHeld(seq: number, refusal: Refusal, id: string | undefined): void {
    const retryAtMs =
      this.#nowMs + Math.min((refusal.retryAfterSeconds ?? Number.POSITIVE_INFINITY) * 1000, maxWaitMs)
    this.#hold ??= { through: seq, retry_at_ms: retryAtMs, causes: [], taken: [] }
    const hold = this.#hold
    hold.through = seq
    hold.retry_at_ms = Math.min(hold.retry_at_ms, retryAtMs)

    const code = codeOf(refusal)
    let cause = hold.causes.find((known) => known.code === code)
    if (cause === undefined) {
      cause = { code, reason: abbreviate(formatRefusalReason(refusal), 300), items: 0, ids: [] }
      hold.causes.push(cause)
    }
    cause.items++
    if (id !== undefined && cause.ids.length < maxIdsListed) cause.ids.push(abbreviate(id))
  }
}

/** Whether the same message may be taken later. */
export const isRetryable = ({ code = '' }: { code?: string }): boolean =>
  ['rate_limited', 'overloaded', 'quota_exceeded', 'unauthorized', 'consent_required'].includes(code)
