import { setTimeout as sleep } from 'node:timers/promises'
import { minuteMs } from '../../context/durations.ts'

/** A slower rate is meant to hold a sender back, so a sync leaves the rest for later. A faster one only paces it. */
const minItemsPerMinute = 1000

export const isWorthWaiting = (items: number, waitMs: number): boolean =>
  waitMs <= minuteMs && items >= (minItemsPerMinute * waitMs) / minuteMs

export type PauseOptions = {
  now(): number
  signal?: AbortSignal
  /** Ends the wait early, so that closing the peer is not held up. */
  closing?: AbortSignal
  onTick(secondsLeft: number): void
}

/** Waits for a rate to start again. A clock that is set back cannot lengthen the wait. */
export async function pause(waitMs: number, { now, signal, closing, onTick }: PauseOptions): Promise<void> {
  const untilMs = now() + waitMs
  for (let seconds = Math.ceil(waitMs / 1000); seconds > 0 && now() < untilMs; seconds--) {
    if (closing?.aborted) return
    onTick(seconds)
    await sleep(1000, undefined, { signal })
  }
}
