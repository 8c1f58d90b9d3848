import { findMissingScope } from '@a2a/authority'
import { expect, test } from 'vitest'
import { scopeFrom } from '../../src/authority/scope.ts'
import { readArguments } from '../../src/authority/values.ts'

const scope = (words, terms) => scopeFrom(new Map([['pay', words]]), terms)
const permits = (actions, args) => findMissingScope(actions, 'pay', args) === undefined

test.each([
  [[], { any: 1 }, undefined],
  [['type=a, b'], { type: 'b', other: 1 }, { type: 'c' }],
  [['type=a'], { type: 'a' }, {}],
  [['type!=a,b'], { type: 'c' }, { type: 'b' }],
  [['n=5'], { n: 5 }, { n: '5' }],
  [['n="5"'], { n: '5' }, { n: 5 }],
  [['n=007'], { n: '007' }, { n: 7 }],
  [['ok=true,null'], { ok: null }, { ok: 'true' }],
  [['city="Paris, Texas",Rome'], { city: 'Paris, Texas' }, { city: 'Paris' }],
  [['url=https://a.example/?q=1'], { url: 'https://a.example/?q=1' }, { url: 'https://a.example/' }],
  [['n<=500'], { n: 500 }, { n: 500.01 }],
  [['n < 9.50'], { n: 9.49 }, { n: 9.5 }],
  [['n>0', 'n<=5'], { n: 5 }, { n: 0 }],
  [['n>=-1'], { n: -1 }, { n: -2 }],
  [['__proto__=1'], JSON.parse('{"__proto__":1}'), {}],
])('%j permits %j and not %j', (words, inside, outside) => {
  expect(permits(scope(words), inside)).toBe(true)
  if (outside) expect(permits(scope(words), outside)).toBe(false)
})

test('a closed scope refuses what it does not name, even if it names nothing', () => {
  const [one, none] = [scope(['n=1'], { isClosed: true }), scope([], { isClosed: true })]
  expect([permits(one, { n: 1 }), permits(one, { n: 1, m: 1 })]).toEqual([true, false])
  expect([permits(none, {}), permits(none, { m: 1 })]).toEqual([true, false])
})

test('a child keeps the limits that it does not mention', () => {
  const parent = scope(['n>0', 'n<=100', 'to!=x', 'unit=eur'], { isClosed: true })
  expect(scope(['n<=20', 'to!=y'], { parent })).toEqual(
    scope(['n>0', 'n<=20', 'to!=x,y', 'unit=eur'], { isClosed: true }),
  )
})

test.each([
  [['amount'], 'in quotes'],
  [['n==5'], 'NAME=A,B'],
  [['n<=1,000'], 'must be a number'],
  [['n='], 'missing'],
  [['n=a,,b'], 'missing'],
  [['n=,a'], 'missing'],
  [['n="a'], 'not quoted'],
  [['version=1.10'], 'write 1.1 for that number'],
  [['id=12345678901234567890'], 'in double quotes'],
  [['n=1', 'n=2'], 'a limit already'],
  [['n<=1', 'n<2'], 'a limit already'],
])('%j is wrong usage', (words, message) => {
  expect(() => scope(words)).toThrow(expect.objectContaining({ code: 'usage' }))
  expect(() => scope(words)).toThrow(message)
})

test("a step's arguments are values, and a comma is part of one", () => {
  expect(readArguments(['n=5', 'to=a,b', 'tags=["x"]'])).toEqual({ n: 5, to: 'a,b', tags: ['x'] })
  expect(() => readArguments(['n<=5'])).toThrow('NAME=VALUE')
})
