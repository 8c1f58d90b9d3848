import { expect, test } from 'vitest'
import { strictestRateLimit } from '../src/constraints/enforce.ts'
import { checkConstraints, effectiveConstraints, validateConstraints } from '../src/index.ts'
import { packet } from './fixtures.ts'

const agreed = (target, change, fields) => ({
  ...{ negotiationId: 'n', role: 'owner', terms: { target, change }, startsAt: 0, endsAt: 10 },
  ...fields,
})
const base = ['rate: 10/hour', 'no_pii']
const effective = (agreements, core = []) => effectiveConstraints({ base, core, agreements, now: 5 })

test.each([
  [agreed('rate', '20/hour'), ['no_pii', 'rate: 20/hour']],
  [agreed('rate: 10/hour', 'rate:20/hour'), ['no_pii', 'rate: 20/hour']],
  [agreed('No PII', 'lifted'), ['rate: 10/hour']],
  [agreed('no billing', 'no billing'), [...base, 'no billing']],
  [agreed('quiet after 22:00', 'weekdays'), [...base, 'quiet after 22:00: weekdays']],
  [agreed('rate', '20/hour', { endsAt: 5 }), base],
  [agreed('rate', '20/hour', { role: 'proposer' }), base],
])('agreement %# replaces, lifts, adds or is skipped', (agreement, expected) => {
  expect(effective([agreement])).toEqual(expected)
})

test('the latest agreement wins', () => {
  expect(
    strictestRateLimit(effective([agreed('rate', '30/day', { startsAt: 1 }), agreed('rate', '20/day')])),
  ).toEqual({
    packets: 30,
    per: 'day',
    windowMs: 86_400_000,
  })
})

test.each([
  ['no_pii', agreed('ｎｏ PII', 'lifted')],
  ['no_pii', agreed('pii', 'allowed')],
  ['no other', agreed('methods', 'retrieval, other')],
  ['methods: retrieval', agreed('no parameter_delta', 'lifted')],
])('NEG-9: core %s voids an agreement that would get round it', (core, agreement) => {
  const sources = { base: ['no parameter_delta', 'no_pii'], core: [core], now: 5 }
  expect(effectiveConstraints({ ...sources, agreements: [agreement] })).toEqual(
    effectiveConstraints({ ...sources, agreements: [] }),
  )
})

const tagged = packet('p', {
  content: { tags: ['Billing', 7] },
  absorption: { method: 'retrieval', target: 'db' },
})

test.each([
  'types: other, failure_mode',
  'methods:retrieval',
  'topics: db',
  'topics: billing',
  'no pii',
  'be kind',
])('%s admits the packet', (constraint) => expect(checkConstraints(tagged, [constraint])).toBeUndefined())

test.each([
  'types: other',
  'Methods: other',
  'topics: ui',
  'no failure_mode',
  'no_retrieval',
  'no billing: mostly',
])('%s excludes the packet', (constraint) =>
  expect(checkConstraints(tagged, ['topics: db', constraint])).toEqual({
    code: 'excluded_by_constraint',
    detail: expect.stringContaining(constraint),
  }),
)

test.each([
  [['rate: 5/week'], /'rate: 5\/week'.*100\/hour/],
  [['methods: retreival'], /no member 'retreival'/],
  [['topics: a,,b'], /empty member/],
  [['types'], /list/],
  [['type: failure_mode'], /would not be enforced; the name is 'types'/],
  [['Topic:db'], /the name is 'topics'/],
  [[' '], /no name/],
  [['rate: 5/day', 'rate: 1/minute'], /only one rate/],
])('a config with %j is turned away', (constraints, message) => {
  expect(() => validateConstraints(['topics: a, b', 'anything else', ...constraints])).toThrow(message)
})
