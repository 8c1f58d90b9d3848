import { canonicalJson, ExactNumber } from '@a2a/core'
import { signMessage } from '@a2a/crypto'
import { expect, test } from 'vitest'
import { checkReply } from '../src/client/check-reply.ts'
import { isolated, key, packet } from './fixtures.ts'

const profile = { constraints: [], improvement_prefs: [], shareable_types: [] }
const accept = { proposal_id: 'p', status: 'accept' }
const propose = { proposal_id: 'p', offered_packet: packet, conditional_packet: { ...packet, id: 'pkt-2' } }
const ack = { ack: true, type: 'profile_ack' }
const absorbed = { packet_ref: packet.id, status: 'absorbed', effect_summary: { note: 'it helped' } }
const rejected = (ref, reason = 'no') => ({ packet_ref: ref, status: 'rejected', reason })

function check(sent, status, reply, signKey) {
  const body = Buffer.from(typeof reply === 'string' ? reply : canonicalJson(reply))
  return checkReply(sent, { status, body }, signKey)
}

test.each([
  ['an absorbed packet', packet, 200, absorbed],
  ['a rejection under no ref', packet, 200, rejected('unknown')],
  ['a rejection on 400', packet, 400, rejected('unknown')],
  ['a rejection on 413', packet, 413, rejected('unknown')],
  ['an ack for a profile', profile, 200, ack],
  ['a result for a profile', profile, 200, rejected('unknown')],
  ['an ack for a pushed result', absorbed, 200, { ack: true }],
  ['a result for a pushed result', absorbed, 200, rejected(packet.id)],
  ["the offered packet's id", propose, 200, rejected(packet.id)],
  ["the conditional packet's id from the screen", propose, 200, rejected('pkt-2', 'content_policy: x')],
  ['any ref when we sent none', accept, 200, rejected('anything')],
  ['any signature when we have no key', packet, 200, signMessage(absorbed, 'other')],
])('%s passes', (_, sent, status, reply) => {
  expect(check(sent, status, reply)).toEqual({ message: reply })
})

test.each([
  [packet, 201, absorbed, 'unexpected HTTP 201'],
  [packet, 403, rejected('unknown', 'keep out'), 'unexpected HTTP 403 (keep out)'],
  [packet, 404, '<html>', 'base URL'],
  [packet, 400, absorbed, 'HTTP 400 without a rejection'],
  [profile, 400, ack, 'HTTP 400 without a rejection'],
  [packet, 200, '', 'is not JSON'],
  [packet, 200, '['.repeat(100), 'nesting deeper'],
  [packet, 200, '[]', 'not a JSON object'],
  [packet, 200, ack, 'a packet needs a result'],
  [accept, 200, ack, 'a negotiation needs a result'],
  [profile, 200, { ack: 'yes' }, 'schema_invalid'],
  [profile, 200, { ...ack, ...absorbed }, "unknown field 'ack'"],
  [packet, 200, { packet_ref: packet.id, status: 'rejected' }, 'schema_invalid'],
  [packet, 200, { ...absorbed, effect_summary: { note: ' ' } }, 'hard-gate'],
  [packet, 200, { ...absorbed, packet_ref: 'unknown' }, 'hard-gate'],
  [packet, 200, isolated('pkt-9'), "it answers 'pkt-9', but we sent 'pkt-1'"],
  [absorbed, 200, rejected('pkt-9'), "it answers 'pkt-9'"],
  [propose, 200, rejected('pkt-2'), "it answers 'pkt-2'"],
  [propose, 200, { ...absorbed, packet_ref: 'pkt-2', reason: 'content_policy: x' }, "it answers 'pkt-2'"],
])('violation %#: $3', (sent, status, reply, violation) => {
  expect(check(sent, status, reply)).toEqual({ violation: expect.stringContaining(violation) })
})

test('a signature over a whole float verifies', () => {
  const effect_summary = { note: 'it helped', metrics: { rate: new ExactNumber('1.0') } }
  const { message } = check(packet, 200, signMessage({ ...absorbed, effect_summary }, key), key)
  expect(message.effect_summary.metrics).toEqual({ rate: 1 })
})

test.each([
  [absorbed, /unsigned.*seems to have none/],
  [ack, /unsigned/],
  [{ ...signMessage(isolated(), key), reason: 'edited' }, /does not verify$/],
  [signMessage(rejected(packet.id, 'signature verification failed'), 'other'), /keys seem to differ/],
])('with a key, %j is refused', (reply, violation) => {
  expect(check(profile, 200, reply, key).violation).toMatch(violation)
})

test("a peer's text cannot break the line or steer a terminal", () => {
  const text = `a\n\x1b[2J\u202e\u2028${'b'.repeat(5000)}`
  for (const [status, reply] of [
    [403, rejected('unknown', text)],
    [200, rejected(text)],
    [200, { ...absorbed, [text]: 1 }],
  ]) {
    expect(check(packet, status, reply).violation).toMatch(/^[ -~…]{20,300}$/)
  }
})
