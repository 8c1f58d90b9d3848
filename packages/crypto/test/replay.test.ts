import { formatRefusalReason, parseJson } from '@a2a/core'
import { describe, expect, test } from 'vitest'
import { checkNonceVerdict, checkStamp, stampMessage } from '../src/replay.ts'
import { readVectors } from './vectors.ts'

const { valid, invalid } = readVectors('timestamps')
const now = 1_800_000_000
const window = { windowSeconds: 600, nowMs: now * 1000 }

describe('vectors', () => {
  test.each(valid)('$why', ({ text, seconds }) => {
    const { stamp } = checkStamp(
      { nonce: 'n', timestamp: parseJson(text) },
      { windowSeconds: 1, nowMs: seconds * 1000 },
    )
    expect(stamp).toEqual({ nonce: 'n', timestamp: expect.closeTo(seconds, 6) })
  })

  test.each(invalid)('refused: $why', ({ text, code, detail }) => {
    expect(checkStamp({ nonce: 'n', timestamp: parseJson(text) }, window)).toEqual({
      refusal: { code, detail },
    })
  })
})

const required = 'nonce and timestamp required when replay window is enabled'

test.each([
  [{}, required],
  [{ nonce: '' }, required],
  [{ nonce: null, timestamp: 'soon' }, required],
  [{ nonce: '', timestamp: Number.NaN }, 'missing or empty nonce'],
  [{ nonce: 7, timestamp: 0 }, 'missing or empty nonce'],
  [{ nonce: 'n', timestamp: Number.POSITIVE_INFINITY }, 'invalid timestamp'],
  [{ nonce: 'n', timestamp: 'soon' }, 'missing or unparsable timestamp'],
  [{ nonce: 'n', timestamp: 0 }, 'timestamp outside window'],
])('the first fault decides: %o', (message, detail) => {
  expect(formatRefusalReason(checkStamp(message, window).refusal)).toBe(`replay_or_stale: ${detail}`)
})

test.each([-1, 1])('exactly the window passes and a millisecond more does not, in direction %i', (sign) => {
  const check = (offset) => checkStamp({ nonce: 'n', timestamp: now + sign * offset }, window)
  expect(check(600).refusal).toBeUndefined()
  expect(check(600.001).refusal?.detail).toBe('timestamp outside window')
})

test('stamping gives a new nonce and whole seconds, and drops the old signature', () => {
  const sent = { id: 'p', nonce: 'old', timestamp: 1, signature: { alg: 'a', value: 'v' } }
  const stamped = stampMessage(sent, now * 1000 + 999)
  expect(stamped).toStrictEqual({
    id: 'p',
    nonce: expect.stringMatching(/^nonce-[0-9a-f]{32}$/),
    timestamp: now,
  })
  expect(stampMessage(sent, now * 1000).nonce).not.toBe(stamped.nonce)
  expect(checkStamp(stamped, window).stamp?.nonce).toBe(stamped.nonce)
})

test('only a fresh nonce passes, and only a full table invites a retry', () => {
  expect(checkNonceVerdict('fresh')).toBeUndefined()
  expect(checkNonceVerdict('duplicate')).toEqual({ code: 'replay_or_stale', detail: 'duplicate nonce' })
  expect(checkNonceVerdict('forgotten')).toEqual({
    code: 'replay_or_stale',
    detail: 'timestamp outside window',
  })
  expect(checkNonceVerdict('full')).toMatchObject({ code: 'overloaded', retryAfterSeconds: 10 })
})
