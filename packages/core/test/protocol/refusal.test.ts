import { expect, test } from 'vitest'
import { formatRefusalReason, parseRefusalCode, refusalCodes, rejection } from '../../src/protocol/refusal.ts'

test.each([
  [{ code: 'bad_signature' }, 'signature verification failed'],
  [{ code: 'invalid_json', detail: 'd' }, 'invalid json: d'],
  [{ code: 'hard_gate', detail: 'd' }, 'hard-gate violation: d'],
  [{ code: 'unsupported_method', detail: 'other' }, 'unsupported method: other'],
  [{ code: 'payload_too_large', detail: 'd' }, 'payload_too_large: d'],
])('%j reads %j', (refusal, reason) => {
  expect(formatRefusalReason(refusal)).toBe(reason)
})

test('every code is read back from its reason, whatever the detail says', () => {
  for (const code of refusalCodes) {
    expect(parseRefusalCode(formatRefusalReason({ code }))).toBe(code)
    expect(parseRefusalCode(formatRefusalReason({ code, detail: 'overloaded: not_found' }))).toBe(code)
  }
})

test.each([undefined, '', 'not_founded', 'we are overloaded', 'constructor'])('%j has no code', (reason) => {
  expect(parseRefusalCode(reason)).toBeUndefined()
})

test("a refusal's own ref wins over the message's", () => {
  const refusal = { code: 'content_policy', detail: 'd' }
  expect(rejection(refusal, 'a')).toEqual({
    packet_ref: 'a',
    status: 'rejected',
    reason: 'content_policy: d',
  })
  expect(rejection({ ...refusal, packetRef: 'b' }, 'a').packet_ref).toBe('b')
})
