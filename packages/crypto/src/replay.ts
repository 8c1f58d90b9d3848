import { randomBytes } from 'node:crypto'
import { type JsonObject, type Refusal, timestampSeconds } from '@a2a/core'

/** A stamp makes one delivery of a message unique. */
export type Stamp = { nonce: string; timestamp: number }

export type ReplayWindow = { windowSeconds: number; nowMs: number }

/**
 * A nonce table says one of these of a stamp that it was asked to remember. `forgotten` means that the table has
 * already dropped nonces as recent as this one, and so cannot rule out a replay.
 */
export type NonceVerdict = 'fresh' | 'duplicate' | 'forgotten' | 'full'

/** Returns a copy of `message` with a new 128-bit nonce and the time, and without a signature that they would void. */
export function stampMessage({ signature, ...message }: JsonObject, nowMs: number): JsonObject & Stamp {
  return {
    ...message,
    nonce: `nonce-${randomBytes(16).toString('hex')}`,
    timestamp: Math.floor(nowMs / 1000),
  }
}

/** Makes the half of the replay check that needs no memory. Pass the stamp on to a nonce table. */
export function checkStamp(
  { nonce, timestamp }: JsonObject,
  { windowSeconds, nowMs }: ReplayWindow,
): { stamp: Stamp; refusal?: undefined } | { stamp?: undefined; refusal: Refusal } {
  if (nonce === undefined || nonce === null || timestamp === undefined || timestamp === null) {
    return { refusal: stale('nonce and timestamp required when replay window is enabled') }
  }
  if (typeof nonce !== 'string' || nonce === '') return { refusal: stale('missing or empty nonce') }
  const seconds = timestampSeconds(timestamp)
  if (seconds === undefined) return { refusal: stale('missing or unparsable timestamp') }
  if (!Number.isFinite(seconds)) return { refusal: stale('invalid timestamp') }
  if (Math.abs(nowMs / 1000 - seconds) > windowSeconds) return { refusal: outsideWindow }
  return { stamp: { nonce, timestamp: seconds } }
}

/** Returns the refusal, if any, that a nonce table's verdict calls for. */
export function checkNonceVerdict(verdict: NonceVerdict): Refusal | undefined {
  return nonceRefusals[verdict]
}

function stale(detail: string): Refusal {
  return { code: 'replay_or_stale', detail }
}

const outsideWindow = stale('timestamp outside window')

const nonceRefusals: Record<NonceVerdict, Refusal | undefined> = {
  fresh: undefined,
  duplicate: stale('duplicate nonce'),
  forgotten: outsideWindow,
  // Making room by dropping a live nonce would let its message be replayed.
  full: { code: 'overloaded', detail: 'the nonce table is full', retryAfterSeconds: 10 },
}
