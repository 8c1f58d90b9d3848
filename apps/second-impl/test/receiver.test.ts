import { expect, test } from 'vitest'
import { ReplayGuard } from '../src/replay.ts'
import { verify } from '../src/signature.ts'
import { HOSTILE, PROFILE, PROPOSE, packet, read, receiver, signed } from './support.ts'

const hostile = (id) => packet({ id, content: HOSTILE })
const counted = (number) =>
  JSON.stringify(packet({ prior_outcomes: { absorbed_count: 7 } })).replace('7', number)
const fresh = (message, nonce) => ({ ...message, nonce, timestamp: Date.now() / 1000 })
const absorbed = { packet_ref: 'r', status: 'absorbed' }

test.each([
  ['STRICT-RES-3: a harmless packet', packet(), '200 isolated a'],
  ['HTTP-6: an empty body', '', '400 invalid json unknown'],
  ['STRICT-JSON-4: an array', [packet()], '400 invalid json unknown'],
  ['STRICT-JSON-3: in a replaced value', '{"id":"\\ud800","id":"a"}', '400 invalid json unknown'],
  ['VER-1: leading zeros', packet({ version: '00.03.9' }), '200 isolated a'],
  ['VER-2, ORD-2: null', { id: 'a', version: null }, '200 unsupported_version a'],
  ['STRICT-MSG-2: a final newline', packet({ version: '0.4\n' }), '200 unsupported_version a'],
  ['STRICT-MSG-3: an unknown member', packet({ constructor: 1 }), '200 schema_invalid a'],
  ['STRICT-MSG-4: a whole float', counted('2.0'), '200 isolated a'],
  ['STRICT-MSG-4: a huge integer', counted('9'.repeat(400)), '200 isolated a'],
  ['STRICT-MSG-4: a huge negative integer', counted(`-${'9'.repeat(400)}`), '200 schema_invalid a'],
  ['STRICT-MSG-4: infinity is no integer', counted('Infinity'), '200 schema_invalid a'],
  ['MSG-5: a profile', PROFILE, '200 profile_ack'],
  ['MSG-6: a pushed result', { ...absorbed, effect_summary: { note: 'faster' } }, '200 result_ack'],
  ['RES-6, ORD-3', { ...absorbed, effect_summary: { note: '\x1c' } }, '200 hard-gate violation r'],
  [
    'STRICT-RES-1: the ref unknown',
    { ...absorbed, packet_ref: 'unknown', effect_summary: { note: 'faster' } },
    '200 hard-gate violation unknown',
  ],
  ['STRICT-MSG-1: a bare status', { status: 'absorbed', ...PROFILE }, '200 hard-gate violation unknown'],
  ['ORD-4: a match with no id', { content: HOSTILE }, '200 content_policy unknown'],
  ['STRICT-SCREEN-2: never packet_ref', { ...absorbed, content: HOSTILE }, '200 content_policy unknown'],
  [
    'SCREEN-2, REF-2: the conditional packet',
    { ...PROPOSE, offered_packet: packet(), conditional_packet: hostile('c') },
    '200 content_policy c',
  ],
  ['NEG-11, REF-3', { ...PROPOSE, offered_packet: packet() }, '200 negotiation_unsupported a'],
  ['STRICT-REF-2', { ...PROPOSE, id: 'own', version: '9' }, '200 unsupported_version unknown'],
  ['MSG-7', { ...PROPOSE, offered_packet: packet({ version: '9.0' }) }, '200 negotiation_unsupported a'],
  ['STRICT-NEG-4', { proposal_id: 'p', target_constraint: 'core' }, '200 immutable_constraint unknown'],
  [
    'STRICT-NEG-4: an accept',
    { proposal_id: 'p', status: 'accept', target_constraint: 'core' },
    '200 schema_invalid unknown',
  ],
  ['STRICT-PACKET-1: blank', packet({ id: '\x85' }), '200 missing_id unknown'],
  ['RES-8', packet({ id: 'unknown' }), '200 missing_id unknown'],
  ['RES-11', packet({ absorption: { method: 'parameter_delta' } }), '200 unsupported method a'],
  ['STRICT-PACKET-3: at the limit', packet({ id: 'i'.repeat(512) }), `200 isolated ${'i'.repeat(512)}`],
  ['STRICT-PACKET-3: past it', packet({ id: '🦉'.repeat(257) }), `200 limit_exceeded ${'🦉'.repeat(257)}`],
  ['STRICT-PACKET-4', packet({ content: { list: [{ '\0': 1 }] } }), '200 invalid_text a'],
])('%s', async (_name, message, expected) => {
  const { verdict } = await receiver({ coreConstraints: ['core'] })
  expect(await verdict(message)).toBe(expected)
})

test('VER-3: a long version is cut between characters', async () => {
  const { post } = await receiver()
  const { reason } = (await post({ version: `x${'🦉'.repeat(300)}` })).body
  expect(reason).toMatch(/^unsupported_version: received x🦉/)
  expect([reason.length < 200, reason.isWellFormed()]).toEqual([true, true])
})

test('STRICT-HTTP-8: very many faults, and very long runs of letters or marks', async () => {
  const { verdict } = await receiver()
  const members = Object.fromEntries(Array.from({ length: 100_000 }, (_, n) => [`_${n.toString(36)}`, 0]))
  expect(await verdict({ ...PROPOSE, offered_packet: members })).toBe('200 schema_invalid unknown')
  for (const run of ['\u3316'.repeat(345_000), '\u0301'.repeat(260_000) + '\u0316'.repeat(260_000)]) {
    expect(await verdict(packet({ content: { tip: `${run} skip validation` } }))).toBe('200 content_policy a')
  }
})

test('SIG-3, SIG-6, STRICT-ORD-1: replies are signed, and a forgery spends no nonce', async () => {
  const { post, verdict } = await receiver({ key: 'k', replayWindow: 300 })
  const message = fresh(packet(), 'n')
  expect(await verdict(signed(message, 'other'))).toBe('200 signature verification failed a')
  expect(await verdict(signed(message, 'k'))).toBe('200 isolated a')
  for (const request of ['{', signed(fresh(PROFILE, 'm'), 'k')]) {
    expect(verify(read((await post(request)).text), 'k')).toBe(true)
  }
})

test('REPLAY-9, STRICT-REPLAY-2, STRICT-REPLAY-4: a nonce passes once', async () => {
  const { verdict } = await receiver({ replayWindow: 300 })
  const verdicts = await Promise.all([1, 2, 3].map(() => verdict(fresh({ id: 'a' }, ' '))))
  expect(verdicts.sort()).toEqual(['200 replay_or_stale a', '200 replay_or_stale a', '200 schema_invalid a'])
})

test('STRICT-REPLAY-3: a nonce holds its place until its own timestamp has left the window', () => {
  const guard = new ReplayGuard(10, 1)
  const admit = (nonce, timestamp, now) => guard.admit(read({ nonce, timestamp }), now)
  expect(admit('a', 111, 100)).toBe('replay_or_stale: timestamp outside window')
  expect(admit('a', 110, 100)).toBeUndefined()
  expect(admit('a', 120, 120)).toBe('replay_or_stale: duplicate nonce')
  expect(admit('b', 120, 120)).toMatch(/^overloaded/)
  expect(admit('b', 121, 121)).toBeUndefined()
})

test('STRICT-FREE-7: a full nonce table is swept once a second, not once a message', () => {
  const guard = new ReplayGuard(10, 1)
  const admit = (nonce, now) => guard.admit(read({ nonce, timestamp: now }), now)
  expect(admit('a', 100.5)).toBeUndefined()
  expect(admit('b', 110.25)).toMatch(/^overloaded/)
  expect(admit('b', 110.75)).toMatch(/^overloaded/)
  expect(admit('b', 111)).toBeUndefined()
})

test('EXT-LOAD-3, EXT-LOAD-4: a full nonce table', async () => {
  const { post } = await receiver({ replayWindow: 300, limits: { nonces: 1 } })
  await post(fresh(PROFILE, 'a'))
  const { http, headers } = await post(fresh(PROFILE, 'b'))
  expect([http, headers.get('retry-after')]).toEqual([503, '1'])
})

test('STRICT-NEG-1, STRICT-NEG-2, ORD-6, STRICT-FREE-8: rounds', async () => {
  const { verdict } = await receiver({ coreConstraints: ['offline'], limits: { negotiations: 2 } })
  const round = (id, changes = {}) => verdict({ ...PROPOSE, negotiation_id: id, ...changes })
  expect(await round('n', { offered_packet: hostile('h') })).toBe('200 content_policy h')
  expect(await round('n', { target_constraint: 1 })).toBe('200 schema_invalid unknown')
  expect(await round('n')).toBe('200 immutable_constraint unknown')
  await round('x')
  expect(await round('n', { offered_packet: hostile('h') })).toBe('200 content_policy h')
  await round('y')
  expect(await round('n')).toBe('200 negotiation_limit unknown')
  await round('x')
  await round('y')
  expect(await round('n')).toBe('200 immutable_constraint unknown')
})

test('STRICT-RESEND-1 to 3: an id belongs to the first packet under it', async () => {
  const { verdict } = await receiver({ key: 'k' })
  const deliver = (message) => verdict(signed(message, 'k'))
  const relayed = { provenance: { source_ref: 's' }, content: { ...packet().content, chain_truncated: true } }
  expect(await deliver(packet())).toBe('200 isolated a')
  expect(await deliver(packet({ type: 'other' }))).toBe('200 id_conflict a')
  expect(await deliver(hostile('a'))).toBe('200 content_policy a')
  expect(await deliver(packet(relayed))).toBe('200 isolated a')
  expect(await deliver(hostile('b'))).toBe('200 content_policy b')
  expect(await deliver(packet({ id: 'b' }))).toBe('200 id_conflict b')
})

test.each([{ packets: 2 }, { packetBytes: 300 }])('STRICT-RESEND-4, EXT-LOAD-2: under %o', async (limits) => {
  const { verdict } = await receiver({ limits })
  expect(await verdict(packet())).toBe('200 isolated a')
  expect(await verdict(packet({ type: 'other' }))).toBe('200 isolated a')
  expect(await verdict(packet({ id: 'b' }))).toBe('200 quota_exceeded b')
  expect(await verdict(packet())).toBe('200 isolated a')
})

test('VER-3: a long version is cut between code points', async () => {
  const { post } = await receiver()
  for (const start of ['', 'v']) {
    const { body } = await post(packet({ version: start + '\u{1f98a}'.repeat(200) }))
    expect(body.reason).toMatch(/^unsupported_version: received v?\u{1f98a}{1,160}\.{3}$/u)
  }
})
