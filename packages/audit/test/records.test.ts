import { canonicalJson } from '@a2a/core'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import {
  decisionProblem,
  headAfter,
  readRecord,
  sealRecords,
  sha256,
  toCode,
  toName,
  verifyRecord,
} from '../src/index.ts'
import {
  allow,
  authority,
  base64url,
  deny,
  first,
  forgeJws,
  logOf,
  many,
  rotated,
  startMs,
  stranger,
} from './fixtures.ts'

const { head } = await logOf()

test('a record is the canonical JWS of its claims', async () => {
  const { records } = await sealRecords(
    head,
    [{ ...deny, subject: undefined, authority }],
    first,
    startMs + 0.5,
  )
  const claims = {
    ...deny,
    authority,
    issuer: first.fingerprint,
    epoch: head.epoch,
    seq: 1,
    prev: head.prev,
    time_ms: startMs,
  }
  expect(records[0].jws).toBe(forgeJws(claims))
  expect(readRecord(records[0].jws)).toEqual(records[0])
})

test('each record cites the unsigned text of the one before, however they are batched', async () => {
  const decisions = many(5)
  const whole = await sealRecords(head, decisions, first, startMs)
  const start = await sealRecords(head, decisions.slice(0, 2), first, startMs)
  const rest = await sealRecords(
    headAfter(readRecord(start.records[1].jws)),
    decisions.slice(2),
    first,
    startMs,
  )
  expect([...start.records, ...rest.records]).toEqual(whole.records)
  expect(whole.records.slice(1).map(({ claims }) => claims.prev)).toEqual(
    whole.records.slice(0, -1).map(({ jws }) => sha256(jws.slice(0, jws.lastIndexOf('.')))),
  )
  expect(await sealRecords(head, [], first)).toEqual({ records: [], head })
})

test('the largest record that the shape allows can be read back', async () => {
  const [name, code, hash, most] = ['n'.repeat(160), 'c'.repeat(64), sha256(''), Number.MAX_SAFE_INTEGER]
  const largest = {
    outcome: 'folded',
    action: code,
    reason: code,
    asker: name,
    request: 'a'.repeat(64),
    subject: 'a'.repeat(64),
    authority: { root: name, workflow: name, holder: name, grant: hash, chain: Array(64).fill(hash) },
    commitment: {
      id: name,
      deadline_ms: most,
      attempt: most,
      inherited: Array(8).fill(code),
      operator: name,
      record: hash,
    },
    count: most,
    span: { from_ms: most, to_ms: most },
  }
  const { records } = await sealRecords({ ...head, size: most }, [largest], first, most)
  expect(verifyRecord(records[0].jws, first).ok).toBe(true)
})

test.each([
  [{ ...allow, reason: 'Two words' }, 'reason must be a code'],
  [{ ...allow, content: 'x' }, 'the decision has an unknown member, content'],
  [{ ...allow, '\x1b[2J': 'x' }, /has an unknown member$/],
  [{ ...allow, commitment: { id: 'a', deadline_ms: 1.5 } }, 'commitment.deadline_ms must be a whole number'],
  [{ ...allow, authority: { ...authority, chain: Array(2) } }, 'authority.chain must be a SHA-256 hash'],
  [null, 'the decision must be an object'],
])('a faulty decision is named, and not signed: %j', async (decision, problem) => {
  expect(decisionProblem(decision)).toMatch(problem)
  await expect(sealRecords(head, [allow, decision], first)).rejects.toMatchObject({
    code: 'invalid_decision',
    message: expect.stringContaining('decision 2'),
  })
})

test('any text makes a code and a name', () => {
  expect([toCode('Hard-gate violation'), toName('trip-7'), toName('a b')]).toEqual([
    'hard-gate_violation',
    'trip-7',
    sha256('a b'),
  ])
  fc.assert(
    fc.property(fc.string({ unit: 'binary', maxLength: 200, size: 'max' }), (text) => {
      expect(decisionProblem({ ...allow, action: toCode(text), asker: toName(text) })).toBeUndefined()
    }),
    { seed: 3 },
  )
})

test('a log follows a rotation, and refuses the old key or a stranger from then on', async () => {
  const after = await sealRecords(head, [allow], rotated)
  for (const identity of [first, stranger])
    await expect(sealRecords(after.head, [allow], identity)).rejects.toMatchObject({ code: 'stale_key' })
})

test('any JSON in any member is refused or read back as it is, and never throws', async () => {
  const [{ claims }] = (await sealRecords(head, [{ ...deny, authority }], first)).records
  const member = fc.constantFrom(...Object.keys(claims), 'commitment', 'span', 'previous', '__proto__')
  fc.assert(
    fc.property(member, fc.jsonValue({ maxDepth: 2 }), (name, value) => {
      const json = canonicalJson({ ...claims, [name]: value })
      const verdict = verifyRecord(forgeJws(json), first)
      if (verdict.ok) expect(canonicalJson(verdict.record.claims)).toBe(json)
      else expect(verdict.detail).toMatch(/^[ -~]+$/)
    }),
    { seed: 4, numRuns: 300 },
  )
  expect([undefined, 7, '', `${base64url('{}')}..`].map(readRecord)).toEqual(Array(4).fill(undefined))
})
