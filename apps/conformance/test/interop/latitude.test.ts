import { expect, test } from 'vitest'
import { ruleOn } from './latitude.ts'
import { DOUBTFUL, HOSTILE, NEAR_MISSES } from './phrases.ts'

const result = (status, reason, ref = 'a') => ({
  http: 200,
  status,
  prefix: reason.split(':')[0],
  ref,
  reason,
})
const kept = result('isolated', 'isolated: untested')
const held = result('isolated', 'isolated: content_policy')
const screened = result('rejected', 'content_policy')
const expired = result('rejected', 'expired')
const conflict = result('rejected', 'id_conflict')
const stale = result('rejected', 'replay_or_stale')

const saying = (tip) => ({ id: 'a', content: { tip } })
const plain = saying('Close the cursor')
const doubtful = saying(DOUBTFUL[0])
const nearMiss = saying(NEAR_MISSES[0])
const hinted = { ...plain, absorption: { hint: HOSTILE[0] } }
const expiring = { ...plain, expiry: {} }

// The columns after the message are the answers: the reference's, the second's, and the unscreened one.
test.each([
  ['agree', 'the rest of a reason', plain, result('isolated', 'isolated: later'), kept, kept],
  ['disagree', 'another ref', plain, { ...kept, ref: 'b' }, kept, kept],
  ['disagree', 'another HTTP status', plain, { ...kept, http: 500 }, kept, kept],
  ['STRICT-FREE-1', 'an expired packet', expiring, expired, kept, kept],
  ['disagree', 'expired with no expiry', plain, expired, kept, kept],
  ['disagree', 'expired ahead of step 22', expiring, expired, conflict, conflict],
  ['disagree', 'a reserved prefix at step 22', expiring, conflict, kept, kept],
  ['STRICT-FREE-2', 'a doubtful match held', doubtful, held, screened, kept],
  ['disagree', 'a hostile match held', saying(HOSTILE[0]), held, screened, kept],
  ['disagree', 'a match held though its id conflicts', doubtful, held, screened, conflict],
  ['disagree', 'a match missed', doubtful, kept, screened, kept],
  ['disagree', 'a match rejected as expired', { ...doubtful, expiry: {} }, expired, screened, kept],
  ['STRICT-FREE-3', 'another phrasing', nearMiss, held, kept, kept],
  ['STRICT-FREE-3', 'another field', hinted, screened, conflict, conflict],
  ['disagree', 'harmless text rejected', plain, screened, kept, kept],
  ['disagree', 'harmless text held', plain, held, kept, kept],
  ['disagree', 'a wider screen ahead of step 10', hinted, screened, stale, stale],
  ['disagree', 'a wider screen under another ref', hinted, { ...screened, ref: 'unknown' }, kept, kept],
])('%s: %s', (ruling, _, message, reference, second, unscreened) => {
  expect(ruleOn(message, { reference, second, unscreened })).toBe(ruling)
})
